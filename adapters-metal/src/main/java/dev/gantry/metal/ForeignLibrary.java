package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MSL or a {@code .metallib} that was made elsewhere. Metal's reflection describes its kernels. */
final class ForeignLibrary implements DeviceModule {
  private static final long FUNCTION_TYPE_KERNEL = 3;
  private static final long WITH_BINDINGS_AND_THEIR_TYPES = 3;

  /** MSL has no local size. This is all that SPIRV-Cross keeps of a shader's. */
  private static final Pattern SHADERS_LOCAL_SIZE =
      Pattern.compile(
          "constant uint3 gl_WorkGroupSize[^=;]*= uint3\\((\\d{1,9})u, (\\d{1,9})u,"
              + " (\\d{1,9})u\\)");

  private record Entry(KernelSignature signature, List<Slot> slots, ComputePipeline pipeline) {}

  private final MetalSession session;
  private final ObjectiveC objc;
  private final MetalCompiler compiler;
  private final @Nullable Size requiredLocalSize;
  private final Map<String, Entry> entries = new TreeMap<>();

  ForeignLibrary(MetalSession session, Image image) {
    this.session = session;
    objc = session.objc();
    compiler = new MetalCompiler(session, image);
    Matcher sizes = SHADERS_LOCAL_SIZE.matcher(image.content().latin1());
    requiredLocalSize =
        sizes.find() ? Size.of(axis -> Long.parseLong(sizes.group(axis + 1))) : null;
    objc.runInPool(
        () ->
            addKernelsOf(
                image.kind().equals(ImageKind.MSL)
                    ? compiler.compile(image.content().text())
                    : compiler.open()));
  }

  @Override
  public Optional<List<KernelSignature>> kernels() {
    return Optional.of(entries.values().stream().map(Entry::signature).toList());
  }

  @Override
  public OptionalLong maxGroupSize(KernelSignature kernel) {
    return OptionalLong.of(entryOf(kernel).pipeline().maxGroupSize());
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    if (!range.offset().equals(Size.ZERO) || range.global().max() >= 1L << Integer.SIZE) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel.name()
              + "' was not built by Gantry, so on Metal it takes no global offset, and no size of"
              + " 2^32 or more");
    }
    Entry entry = entryOf(kernel);
    Size local =
        Objects.requireNonNullElseGet(
            range.local(),
            () ->
                LocalSizes.filling(
                    range.global(),
                    entry.pipeline().maxGroupSize(),
                    session.properties().maxLocalSize()));
    entry
        .pipeline()
        .requireRoom(
            kernel,
            local,
            arguments.stream().mapToLong(Slot::localBytesOf).sum(),
            session.properties());
    return new ForeignLaunch(
        session,
        kernel.name(),
        entry.pipeline(),
        entry.slots(),
        List.copyOf(arguments),
        range.global(),
        local);
  }

  @Override
  public void close() {
    objc.release(entries.values().stream().map(entry -> entry.pipeline().state()).toList());
  }

  private Entry entryOf(KernelSignature kernel) {
    return requireNonNull(entries.get(kernel.name()));
  }

  /** Kernels that Gantry cannot call are left out, and are an error only if there are no others. */
  private void addKernelsOf(long library) {
    List<GantryException> refusals = new ArrayList<>();
    for (long name : objc.elementsOf(objc.send(library, "functionNames"))) {
      long function = objc.autorelease(objc.send(library, "newFunctionWithName:", name));
      if (objc.send(function, "functionType") == FUNCTION_TYPE_KERNEL) {
        try {
          add(library, objc.textOf(name));
        } catch (GantryException e) {
          refusals.add(e);
        }
      }
    }
    if (entries.isEmpty() && !refusals.isEmpty()) {
      throw refusals.getFirst();
    }
  }

  private void add(long library, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment reflection = arena.allocate(JAVA_LONG);
      long state =
          compiler.make(
              session.device(),
              "newComputePipelineStateWithFunction:options:reflection:error:",
              compiler.function(library, name, List.of()),
              WITH_BINDINGS_AND_THEIR_TYPES,
              reflection.address());
      List<Slot> slots = Slot.allOf(objc, reflection.get(JAVA_LONG, 0), name);
      List<Parameter> parameters =
          IntStream.range(0, slots.size()).mapToObj(i -> slots.get(i).toParameter(i)).toList();
      var signature =
          new KernelSignature(name, parameters, requiredLocalSize, true, requiredLocalSize != null);
      entries.put(name, new Entry(signature, slots, ComputePipeline.retain(objc, state)));
    }
  }
}
