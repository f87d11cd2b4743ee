package dev.gantry;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.profile.Profiler;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A device that builds programs and holds buffers. It closes with its {@link Gantry}. */
public final class Device {
  private final DeviceInfo info;
  private final DeviceSession session;
  private final DeviceProperties properties;
  private final Pipeline pipeline;
  private final SymbolResolver symbols;
  private final Profiler profiler;
  private final Lifetime lifetime;

  Device(
      DeviceInfo info,
      DeviceSession session,
      Pipeline pipeline,
      SymbolResolver symbols,
      Profiler profiler,
      Lifetime owner) {
    this.profiler = profiler;
    this.info = info;
    this.session = session;
    properties = session.properties();
    this.pipeline = pipeline;
    this.symbols = symbols;
    lifetime = owner.child("device '" + info.id() + "'", session::close);
  }

  public DeviceInfo info() {
    return info;
  }

  public DeviceProperties properties() {
    return properties;
  }

  /** Returns the most work-items that a work-group can have. */
  public long maxGroupSize() {
    return properties.maxGroupSize();
  }

  /** Compiles and links sources, with the default options. */
  public Program build(Source... sources) {
    return build(BuildOptions.defaults(), sources);
  }

  /**
   * Compiles and links sources. The CPU device generates a kernel's machine code when that kernel
   * is first bound or run, to suit the launch.
   */
  public Program build(BuildOptions options, Source... sources) {
    return lifetime.use(
        () ->
            new Program(
                this,
                new ProgramCode(session, pipeline, symbols, options, List.of(sources)),
                lifetime));
  }

  /** Allocates a number of values of a type, all zero. A {@code float4} counts as four floats. */
  public Buffer allocate(ScalarType type, long length) {
    if (length > Long.MAX_VALUE / type.size()) {
      throw ErrorCode.OUT_OF_MEMORY.error("cannot allocate " + length + " values of type " + type);
    }
    return allocate(
        type,
        Math.max(length, -1) * type.size(),
        size -> session.allocate(MemoryKind.DEVICE, size));
  }

  /**
   * Allocates zeroed bytes that have no type, and so suit any buffer parameter, such as of structs.
   */
  public Buffer allocateBytes(long byteSize) {
    return allocate(null, byteSize, size -> session.allocate(MemoryKind.DEVICE, size));
  }

  public Buffer copyOf(byte[] values) {
    return copyOf(ScalarType.CHAR, MemorySegment.ofArray(values));
  }

  public Buffer copyOf(short[] values) {
    return copyOf(ScalarType.SHORT, MemorySegment.ofArray(values));
  }

  public Buffer copyOf(int[] values) {
    return copyOf(ScalarType.INT, MemorySegment.ofArray(values));
  }

  public Buffer copyOf(long[] values) {
    return copyOf(ScalarType.LONG, MemorySegment.ofArray(values));
  }

  public Buffer copyOf(float[] values) {
    return copyOf(ScalarType.FLOAT, MemorySegment.ofArray(values));
  }

  public Buffer copyOf(double[] values) {
    return copyOf(ScalarType.DOUBLE, MemorySegment.ofArray(values));
  }

  /** Copies host memory that holds values of a type. */
  public Buffer copyOf(ScalarType type, MemorySegment values) {
    return filled(
        allocate(type, values.byteSize(), size -> session.allocate(MemoryKind.DEVICE, size)),
        values);
  }

  /** Copies host memory to a buffer that has no type. */
  public Buffer copyOf(MemorySegment bytes) {
    return filled(allocateBytes(bytes.byteSize()), bytes);
  }

  /**
   * Lets kernels use native host memory in place, on a device that can. The caller still owns it.
   * While a launch uses it, closing its arena throws.
   */
  public Buffer wrap(ScalarType type, MemorySegment values) {
    if (!values.isNative() || values.isReadOnly() || values.address() % type.size() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "only writable native memory that is aligned for "
              + type
              + " can be wrapped; use copyOf");
    }
    return allocate(
        type,
        values.byteSize(),
        _ ->
            session
                .wrap(values)
                .orElseThrow(
                    () ->
                        ErrorCode.UNSUPPORTED.error(
                            "device '"
                                + info.id()
                                + "' cannot use host memory in place; use copyOf")));
  }

  @Override
  public String toString() {
    return info.id();
  }

  Profiler profiler() {
    return profiler;
  }

  private Buffer allocate(
      @Nullable ScalarType type, long byteSize, LongFunction<DeviceMemory> memory) {
    if (byteSize < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("a buffer cannot have a negative size");
    }
    if (type != null && byteSize % type.size() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          byteSize + " bytes are not a whole number of " + type + " values");
    }
    return lifetime.use(() -> new Buffer(this, type, memory.apply(byteSize), lifetime));
  }

  private static Buffer filled(Buffer buffer, MemorySegment content) {
    try {
      buffer.write(0, content);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }
}
