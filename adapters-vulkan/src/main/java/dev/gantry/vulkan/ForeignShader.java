package dev.gantry.vulkan;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.domain.shader.Spirv;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A compute shader made elsewhere. Each entry point is a kernel, with what reflection shows. */
final class ForeignShader implements DeviceModule {
  private final Shaders shaders;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  /**
   * An entry point, ready to run.
   *
   * @param guard the binding through which it reports loops that were cut short, if it has one
   */
  private record Entry(
      ShaderInterface takes,
      ShaderInterface.@Nullable Binding guard,
      Descriptors descriptors,
      Pipelines pipelines) {}

  ForeignShader(Image image, Shaders shaders) {
    this.shaders = shaders;
    shaders.accept(image);
    List<String> names = Reflection.entryPoints(image);
    if (names.isEmpty()) {
      throw ErrorCode.UNSUPPORTED.error(
          image.name() + " has no compute shader; other stages cannot run as kernels");
    }
    try {
      names.forEach(name -> entries.put(name, load(image, name)));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Optional<List<KernelSignature>> kernels() {
    return Optional.of(entries.values().stream().map(entry -> entry.takes.signature()).toList());
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    return new Launch(requireNonNull(entries.get(kernel.name())), range, arguments);
  }

  @Override
  public void close() {
    for (Entry entry : entries.values()) {
      entry.pipelines.close();
      entry.descriptors.close();
    }
  }

  private Entry load(Image image, String name) {
    ShaderInterface takes = Reflection.of(image, name);
    int mostPushed = shaders.physical().limits().maxPushConstantsSize();
    if (takes.pushBytes() > mostPushed) {
      throw ErrorCode.UNSUPPORTED.error(
          image.name()
              + " has "
              + takes.pushBytes()
              + " bytes of push constants, and this device takes "
              + mostPushed);
    }
    Spirv code = Spirv.read(image);
    List<ShaderInterface.Binding> bindings = new ArrayList<>(takes.bindings());
    ShaderInterface.Binding guard =
        shaders.physical().isLavapipe() ? LoopGuard.addTo(code, name, bindings).orElse(null) : null;
    if (guard != null) {
      bindings.add(guard);
    }
    var descriptors = new Descriptors(image.name(), shaders.device(), bindings);
    return new Entry(
        takes,
        guard,
        descriptors,
        new Pipelines(image, code, takes.pushBytes(), descriptors.layouts(), shaders));
  }

  private final class Launch implements DeviceLaunch, Work {
    private final Entry entry;
    private final KernelSignature kernel;
    private final Size groups;
    private final long pipeline;
    private final MemorySegment push;
    private final List<Span> buffers = new ArrayList<>();

    Launch(Entry entry, Range range, List<Argument> arguments) {
      this.entry = entry;
      kernel = entry.takes.signature();
      Size local = localSizeFor(range);
      groups = Size.of(axis -> range.global().get(axis) / local.get(axis));
      Size most = shaders.physical().maxGroups();
      if (range.offset().max() > 0
          || IntStream.range(0, Size.DIMENSIONS)
              .anyMatch(axis -> groups.get(axis) > most.get(axis))) {
        throw ErrorCode.UNSUPPORTED.error(
            "kernel '"
                + kernel.name()
                + "' is a shader made elsewhere, so it takes no offset, and at most "
                + most
                + " work-groups");
      }
      push = Arena.ofAuto().allocate(entry.takes.pushBytes(), Long.BYTES);
      kernel
          .parameters()
          .forEach(parameter -> bind(parameter, arguments.get(parameter.position())));
      Map<Integer, Integer> constants = new HashMap<>();
      IntStream.range(0, Size.DIMENSIONS)
          .filter(axis -> entry.takes.localSizeIds().get(axis) >= 0)
          .forEach(
              axis ->
                  constants.put((int) entry.takes.localSizeIds().get(axis), (int) local.get(axis)));
      pipeline = entry.pipelines.get(kernel.name(), constants);
    }

    @Override
    public void run() {
      shaders.batches().run(this);
    }

    @Override
    public void recordIn(Batch batch) {
      List<Span> bound = new ArrayList<>(buffers);
      if (entry.guard != null) {
        bound.add(
            batch.status(
                _ -> {
                  throw ShaderStatus.loopsCutShort(kernel.name());
                }));
      }
      entry.descriptors.bind(batch, entry.pipelines.layout(), bound);
      entry.pipelines.dispatch(batch.commands(), pipeline, push, groups);
    }

    private Size localSizeFor(Range range) {
      Size fixed = entry.takes.localSize();
      IntPredicate free = axis -> entry.takes.localSizeIds().get(axis) >= 0;
      DeviceProperties device = shaders.physical().describe();
      long taken = Size.of(axis -> free.test(axis) ? 1 : fixed.get(axis)).volume();
      Size wanted =
          Objects.requireNonNullElseGet(
              range.local(),
              () ->
                  LocalSizes.dividing(
                      Size.of(axis -> free.test(axis) ? range.global().get(axis) : 1),
                      Math.max(device.maxGroupSize() / taken, 1),
                      device.maxLocalSize()));
      Size local = Size.of(axis -> free.test(axis) ? wanted.get(axis) : fixed.get(axis));
      if ((range.local() != null && !local.equals(wanted)) || !local.divides(range.global())) {
        throw kernel.refuse(
            "the shader's local size is "
                + local
                + " here, which must be the launch's, and divide its global size");
      }
      return local;
    }

    private void bind(Parameter parameter, Argument argument) {
      switch (entry.takes.slots().get(parameter.position())) {
        case ShaderInterface.Pushed(int offset, int size) -> {
          if (argument instanceof Argument.Value(Bytes bytes)) {
            MemorySegment.copy(MemorySegment.ofArray(bytes.toArray()), 0, push, offset, size);
          } else if (argument instanceof Argument.Memory(DeviceMemory memory)) {
            push.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, Span.of(memory).address());
          }
        }
        case ShaderInterface.Binding binding -> {
          if (!(argument instanceof Argument.Memory(DeviceMemory memory))) {
            throw kernel.refuse(parameter + ": a shader's buffer cannot be null");
          }
          entry
              .descriptors
              .problem(binding, Span.of(memory))
              .ifPresent(
                  problem -> {
                    throw kernel.refuse(parameter + ": " + problem);
                  });
          buffers.add(Span.of(memory));
        }
      }
    }
  }
}
