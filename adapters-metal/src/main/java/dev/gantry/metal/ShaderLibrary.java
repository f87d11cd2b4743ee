package dev.gantry.metal;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.shader.ConstantData;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.shader.Dispatch;
import dev.gantry.ports.shader.ShaderLaunch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The MSL of Gantry's own kernels. It is compiled when a launch needs it: SPIRV-Cross makes macros
 * of the {@link ShaderAbi.Constant}s that size an array, and function constants of the others.
 */
final class ShaderLibrary implements DeviceModule {
  private static final String ENTRY = "main0";
  private static final String MACRO = "SPIRV_CROSS_CONSTANT_ID_";

  private final MetalSession session;
  private final ObjectiveC objc;
  private final MetalCompiler compiler;
  private final String source;
  private final Map<String, ShaderKernel> kernels;
  private final Map<String, Long> libraries = new HashMap<>();
  private final Map<List<Integer>, ComputePipeline> pipelines = new HashMap<>();
  private final Map<String, MetalMemory> constants = new HashMap<>();

  ShaderLibrary(MetalSession session, Image image, List<ShaderKernel> kernels) {
    this.session = session;
    objc = session.objc();
    compiler = new MetalCompiler(session, image);
    source = image.content().text();
    this.kernels =
        kernels.stream()
            .collect(Collectors.toMap(ShaderKernel::name, kernel -> kernel, (first, _) -> first));
  }

  @Override
  public synchronized DeviceLaunch prepare(
      KernelSignature signature, Range range, List<Argument> arguments) {
    ShaderKernel kernel = kernels.get(signature.name());
    if (kernel == null) {
      throw ErrorCode.BAD_FILE.error(
          compiler.image().name() + " has lost the notes of kernel '" + signature.name() + "'");
    }
    List<MetalMemory> resident = new ArrayList<>();
    for (Argument argument : arguments) {
      if (argument instanceof Argument.Memory(MetalMemory memory)) {
        resident.add(memory);
      }
    }
    long constantsAddress = 0;
    if (kernel.reads(ShaderAbi.Fact.CONSTANTS)) {
      resident.add(constants.computeIfAbsent(kernel.name(), _ -> place(kernel.constants())));
      constantsAddress = resident.getLast().gpuAddress();
    }
    var plan =
        new ShaderLaunch(
            kernel,
            signature,
            range,
            arguments,
            session.limits(),
            memory -> ((MetalMemory) memory).gpuAddress(),
            constantsAddress);
    List<ComputePipeline> states = new ArrayList<>();
    for (Dispatch dispatch : plan.dispatches()) {
      states.add(
          pipelines.computeIfAbsent(
              plan.constants(dispatch), values -> objc.inPool(() -> pipelineFor(values))));
      states.getLast().requireRoom(signature, dispatch.localSize(), 0, session.properties());
    }
    return new PlannedLaunch(session, plan, states, resident);
  }

  @Override
  public synchronized void close() {
    constants.values().forEach(MetalMemory::close);
    objc.release(pipelines.values().stream().map(ComputePipeline::state).toList());
    objc.release(libraries.values());
  }

  private MetalMemory place(ConstantData data) {
    MetalMemory memory = session.allocate(MemoryKind.DEVICE, data.content().size());
    memory.write(0, MemorySegment.ofArray(data.placedAt(memory.gpuAddress())));
    return memory;
  }

  private ComputePipeline pipelineFor(List<Integer> values) {
    String macros =
        IntStream.range(0, values.size())
            .filter(id -> source.contains("#ifndef " + MACRO + id))
            .mapToObj(id -> "#define " + MACRO + id + " " + values.get(id) + "u\n")
            .collect(joining());
    long library =
        libraries.computeIfAbsent(
            macros, _ -> objc.send(compiler.compile(macros + "#line 1\n" + source), "retain"));
    return ComputePipeline.retain(
        objc,
        compiler.make(
            session.device(),
            "newComputePipelineStateWithFunction:error:",
            compiler.function(library, ENTRY, values)));
  }
}
