package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.Spirv;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.shader.Dispatch;
import dev.gantry.ports.shader.ShaderLaunch;
import dev.gantry.ports.shader.ShaderLimits;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.lwjgl.system.MemoryStack;

/** A module that Gantry compiled, which takes its launches as {@link ShaderAbi} lays down. */
final class KernelShader implements DeviceModule {
  private final String name;
  private final Map<String, ShaderKernel> kernels = new HashMap<>();
  private final Map<String, DeviceMemory> constants = new HashMap<>();
  private final Batches batches;
  private final ShaderLimits limits;
  private final Pipelines pipelines;

  KernelShader(Image image, List<ShaderKernel> described, Shaders shaders, DeviceSession session) {
    name = image.name();
    batches = shaders.batches();
    PhysicalDevice physical = shaders.physical();
    Spirv code = shaders.accept(image);
    Arithmetic arithmetic =
        code.all(Spirv.TYPE_FLOAT).isEmpty() ? Arithmetic.UNKNOWN : Arithmetic.of(shaders, session);
    limits =
        new ShaderLimits(
            session.properties(),
            physical.maxGroups(),
            arithmetic.fusedFma(),
            arithmetic.exactDivision(),
            physical.isLavapipe());
    FloatControls.addTo(code, physical.properties12());
    pipelines = new Pipelines(image, code, ShaderAbi.PUSH_BYTES, List.of(), shaders);
    try {
      described.forEach(kernel -> add(kernel, session));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public DeviceLaunch prepare(KernelSignature signature, Range range, List<Argument> arguments) {
    ShaderKernel kernel = kernels.get(signature.name());
    if (kernel == null) {
      throw ErrorCode.BAD_FILE.error(
          name + " is damaged: it has no code for kernel '" + signature.name() + "'");
    }
    DeviceMemory data = constants.get(kernel.name());
    return new Launch(
        new ShaderLaunch(
            kernel,
            signature,
            range,
            arguments,
            limits,
            memory -> Span.of(memory).address(),
            data == null ? 0 : Span.of(data).address()));
  }

  @Override
  public void close() {
    constants.values().forEach(DeviceMemory::close);
    pipelines.close();
  }

  private void add(ShaderKernel kernel, DeviceSession session) {
    kernels.put(kernel.name(), kernel);
    int size = kernel.constants().content().size();
    if (size > 0) {
      DeviceMemory memory = session.allocate(MemoryKind.DEVICE, size);
      constants.put(kernel.name(), memory);
      memory.write(
          0, MemorySegment.ofArray(kernel.constants().placedAt(Span.of(memory).address())));
    }
  }

  private final class Launch implements DeviceLaunch, Work {
    private final ShaderLaunch plan;

    /** The pipeline of each dispatch. */
    private final long[] handles;

    Launch(ShaderLaunch plan) {
      this.plan = plan;
      handles =
          plan.dispatches().stream().map(plan::constants).mapToLong(this::pipelineFor).toArray();
    }

    @Override
    public void run() {
      batches.run(this);
    }

    @Override
    public void recordIn(Batch batch) {
      long status = plan.canFail() ? batch.status(plan::check).address() : 0;
      int overflowBytes = plan.kernel().overflowBytes();
      try (MemoryStack stack = stackPush()) {
        MemorySegment push = MemorySegment.ofBuffer(stack.malloc(Long.BYTES, ShaderAbi.PUSH_BYTES));
        for (int i = 0; i < handles.length; i++) {
          Dispatch dispatch = plan.dispatches().get(i);
          if (overflowBytes == 0) {
            plan.writeBlock(dispatch, push, MemorySegment.NULL, 0, status);
          } else {
            Span overflow = batch.scratch(overflowBytes);
            plan.writeBlock(dispatch, push, overflow.mapped(), overflow.address(), status);
          }
          pipelines.dispatch(batch.commands(), handles[i], push, dispatch.groups());
        }
      }
    }

    private long pipelineFor(List<Integer> values) {
      Map<Integer, Integer> byId = new HashMap<>();
      values.forEach(value -> byId.put(byId.size(), value));
      return pipelines.get("main", byId);
    }
  }
}
