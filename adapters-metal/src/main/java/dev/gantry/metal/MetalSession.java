package dev.gantry.metal;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderNotes;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.shader.ShaderLimits;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;

/** An open {@code MTLDevice}. */
final class MetalSession implements DeviceSession {
  private static final Size MAX_GROUPS = Size.of(_ -> Integer.MAX_VALUE);

  private final ObjectiveC objc;
  private final long device;
  private final DeviceProperties properties;

  /** The queues of launches that are run directly. Each such thread takes one for the while. */
  private final Deque<MetalQueue> idle = new ConcurrentLinkedDeque<>();

  /** Must be called in a pool. */
  MetalSession(ObjectiveC objc, long device) {
    this.objc = objc;
    this.device = objc.send(device, "retain");
    Size maxLocalSize = objc.sendForSize(device, "maxThreadsPerThreadgroup");
    properties =
        new DeviceProperties(
            DeviceProperties.Type.GPU,
            objc.textOf(objc.send(device, "name")).replaceFirst(" .*", ""),
            "Metal of macOS " + System.getProperty("os.version"),
            0,
            objc.send(device, "recommendedMaxWorkingSetSize"),
            objc.send(device, "maxBufferLength"),
            objc.send(device, "maxThreadgroupMemoryLength"),
            maxLocalSize.x(),
            maxLocalSize,
            1,
            EnumSet.of(Ability.SHARED_MEMORY, Ability.NON_UNIFORM_GROUPS, Ability.BOUNDS_CHECKS));
  }

  ObjectiveC objc() {
    return objc;
  }

  long device() {
    return device;
  }

  /** Without fast math, Metal's {@code fma}, division and square root all round correctly. */
  ShaderLimits limits() {
    return new ShaderLimits(properties, MAX_GROUPS, true, true);
  }

  void run(MetalLaunch launch) {
    MetalQueue queue = Objects.requireNonNullElseGet(idle.poll(), this::openQueue);
    try {
      queue.run(List.of(new Command.Launch(launch)), null);
    } finally {
      idle.push(queue);
    }
  }

  @Override
  public Target target() {
    return Target.METAL;
  }

  @Override
  public Set<ImageKind> loads() {
    return Set.of(ImageKind.MSL, ImageKind.METALLIB);
  }

  @Override
  public Fit fit(Target built) {
    return built.equals(Target.METAL)
        ? Fit.EXACT
        : ShaderAbi.isFor(built) ? Fit.COMPATIBLE : Fit.NONE;
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public MetalMemory allocate(MemoryKind kind, long byteSize) {
    return MetalMemory.allocate(objc, device, byteSize);
  }

  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    return ShaderNotes.kernelsOf(image)
        .filter(_ -> image.kind().equals(ImageKind.MSL))
        .<DeviceModule>map(kernels -> new ShaderLibrary(this, image, kernels))
        .orElseGet(() -> new ForeignLibrary(this, image));
  }

  @Override
  public MetalQueue openQueue() {
    return new MetalQueue(this);
  }

  @Override
  public void close() {
    idle.forEach(MetalQueue::close);
    objc.release(List.of(device));
  }
}
