package dev.gantry.opencl;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** An open OpenCL device. */
final class OpenClSession implements DeviceSession {
  private static final Target SPIRV = Target.parse("spirv64");

  private final DriverContext context;
  private final Target target;
  private final Consumer<OpenClSession> onClose;

  OpenClSession(DriverDevice device, Target target, Consumer<OpenClSession> onClose) {
    context = new DriverContext(device);
    this.target = target;
    this.onClose = onClose;
  }

  DriverContext context() {
    return context;
  }

  @Override
  public Target target() {
    return target;
  }

  /** The driver compiles only OpenCL C. Other languages reach it as a binary that it takes. */
  @Override
  public Target targetFor(List<Source> sources) {
    return sources.stream().allMatch(source -> source.kind().equals(ImageKind.OPENCL_C))
        ? target
        : context.device().amdTarget().orElse(context.device().takesSpirv() ? SPIRV : target);
  }

  @Override
  public Set<ImageKind> loads() {
    Set<ImageKind> kinds =
        new HashSet<>(Set.of(DriverCompiler.PROGRAM, OpenClModule.DRIVER_BINARY));
    context.device().amdTarget().ifPresent(_ -> kinds.add(ImageKind.HSACO));
    if (context.device().takesSpirv()) {
      kinds.add(ImageKind.SPIRV);
    }
    return kinds;
  }

  @Override
  public Fit fit(Target built) {
    Optional<Target> amd = context.device().amdTarget();
    boolean spirv = context.device().takesSpirv();
    return switch (built.family()) {
      case AMDGPU -> amd.filter(built::isSameProcessor).isPresent() ? Fit.EXACT : Fit.NONE;
      case SPIRV -> spirv && built.pointerBits() == Long.SIZE ? Fit.COMPATIBLE : Fit.NONE;
      case PORTABLE -> spirv || amd.isPresent() ? Fit.COMPATIBLE : Fit.NONE;
      case CPU, NVPTX, OTHER -> built.equals(target) ? Fit.EXACT : Fit.NONE;
    };
  }

  @Override
  public DeviceProperties properties() {
    return context.properties();
  }

  @Override
  public DeviceMemory allocate(MemoryKind kind, long byteSize) {
    return switch (kind) {
      case DEVICE -> BufferMemory.allocate(context, byteSize);
      case SHARED -> BufferMemory.allocateShared(context, byteSize);
      case PINNED -> PinnedMemory.allocate(context, byteSize);
    };
  }

  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    return new LoadedProgram(context, image);
  }

  @Override
  public DeviceQueue openQueue() {
    return new OpenClQueue(context);
  }

  @Override
  public void close() {
    onClose.accept(this);
    context.close();
  }
}
