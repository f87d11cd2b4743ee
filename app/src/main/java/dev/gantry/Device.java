package dev.gantry;

import dev.gantry.debug.CallLog;
import dev.gantry.domain.Ability;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.profile.Profiler;
import dev.gantry.tuning.Tunings;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A device that builds programs and holds buffers. It closes with its {@link Gantry}. */
public final class Device {
  private final DeviceInfo info;
  private final DeviceSession session;
  private final DeviceProperties properties;
  private final Pipeline pipeline;
  private final SymbolResolver symbols;
  private final Profiler profiler;
  private final Tunings tunings;
  private final DirectQueues directQueues;
  private final MemoryPool pool;
  private final Lifetime lifetime;

  Device(
      DeviceInfo info,
      DeviceSession session,
      Pipeline pipeline,
      SymbolResolver symbols,
      Profiler profiler,
      Tunings tunings,
      Lifetime owner) {
    this.tunings = tunings;
    this.profiler = profiler;
    this.info = info;
    this.session = CallLog.around(info.id(), session);
    directQueues = new DirectQueues(this.session);
    pool = new MemoryPool(this.session, directQueues);
    properties = session.properties();
    this.pipeline = pipeline;
    this.symbols = symbols;
    lifetime = owner.child("device '" + info.id() + "'", this::free);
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
   * is first bound or run, to suit the launch. Launches use what a {@link Tuner} has stored for
   * them.
   */
  public Program build(BuildOptions options, Source... sources) {
    return TunedLaunches.build(new Builds(this, options, List.of(sources)));
  }

  /** Opens a queue, which runs work in order while the caller goes on. */
  public CommandQueue newQueue() {
    return lifetime.use(() -> new CommandQueue(this, session.openQueue(), lifetime));
  }

  /** Records the launches, copies and fills that some code gives a recorder, to replay them. */
  public Recording record(Consumer<Recorder> steps) {
    var recorder = new Recorder(this);
    steps.accept(recorder);
    return lifetime.use(() -> new Recording(recorder.toWork(), session, lifetime));
  }

  public MemoryPool pool() {
    return pool;
  }

  /** Allocates a number of values of a type, all zero. A {@code float4} counts as four floats. */
  public Buffer allocate(ScalarType type, long length) {
    return allocate(MemoryKind.DEVICE, type, length);
  }

  public Buffer allocate(MemoryKind kind, ScalarType type, long length) {
    return allocate(kind, type, byteSizeOf(type, length), true);
  }

  /**
   * Allocates zeroed bytes that have no type, and so suit any buffer parameter, such as of structs.
   */
  public Buffer allocateBytes(long byteSize) {
    return allocateBytes(MemoryKind.DEVICE, byteSize);
  }

  public Buffer allocateBytes(MemoryKind kind, long byteSize) {
    return allocate(kind, null, byteSize, true);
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
    return copyOf(MemoryKind.DEVICE, type, values);
  }

  /** Copies host memory to a buffer that has no type. */
  public Buffer copyOf(MemorySegment bytes) {
    return copyOf(MemoryKind.DEVICE, null, bytes);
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
    return newBuffer(
        type,
        values.byteSize(),
        () ->
            Storage.borrowed(
                session
                    .wrap(values)
                    .orElseThrow(
                        () -> lacks("use host memory in place; use copyOf, or shared memory"))));
  }

  /**
   * Lets kernels use a number of values that another library has allocated on this device. That
   * library still owns them. Nothing can check the address, or that it stays valid.
   */
  public Buffer wrap(ScalarType type, long address, long length) {
    if (address == 0 || address % type.size() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "0x" + Long.toHexString(address) + " is not the address of " + type + " values");
    }
    long byteSize = byteSizeOf(type, length);
    return newBuffer(
        type,
        byteSize,
        () ->
            Storage.borrowed(
                session
                    .wrap(address, byteSize)
                    .orElseThrow(() -> lacks("use memory by its address"))));
  }

  @Override
  public String toString() {
    return info.id();
  }

  Program buildAsGiven(BuildOptions options, List<Source> sources) {
    return build(options, sources, lifetime);
  }

  /** Builds a program that reports through another, and closes with it. */
  Program buildWithin(Program owner, BuildOptions options, List<Source> sources) {
    Program part = build(options, sources, owner.lifetime());
    owner.code().recorder().include(part.code().recorder());
    return part;
  }

  private Program build(BuildOptions options, List<Source> sources, Lifetime owner) {
    return owner.use(
        () ->
            new Program(
                this, new ProgramCode(session, pipeline, symbols, options, sources), owner));
  }

  Target target() {
    return session.target();
  }

  Tunings tunings() {
    return tunings;
  }

  Profiler profiler() {
    return profiler;
  }

  DirectQueues directQueues() {
    return directQueues;
  }

  Buffer copyOf(MemoryKind kind, @Nullable ScalarType type, MemorySegment content) {
    Buffer buffer = allocate(kind, type, content.byteSize(), false);
    try {
      buffer.write(0, content);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  GantryException lacks(String ability) {
    return ErrorCode.UNSUPPORTED.error("device '" + this + "' cannot " + ability);
  }

  void requireOwn(Device owner, String what) {
    if (!owner.equals(this)) {
      throw ErrorCode.INVALID_ARGUMENT.error(notOwn(owner, what) + ", and not to '" + this + "'");
    }
  }

  String notOwn(Device owner, String what) {
    return what
        + " belongs to another device, '"
        + owner
        + "'"
        + (owner.info.equals(info) ? " of another Gantry" : "");
  }

  private static long byteSizeOf(ScalarType type, long length) {
    if (length > Long.MAX_VALUE / type.size()) {
      throw ErrorCode.OUT_OF_MEMORY.error("cannot allocate " + length + " values of type " + type);
    }
    return Math.max(length, -1) * type.size();
  }

  private Buffer allocate(
      MemoryKind kind, @Nullable ScalarType type, long byteSize, boolean zeroed) {
    if (kind == MemoryKind.SHARED && !properties.has(Ability.SHARED_MEMORY)) {
      throw lacks("share memory with the host; copy from and to a pinned buffer");
    }
    if (byteSize > properties.maxBufferBytes()) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "cannot allocate "
              + byteSize
              + " bytes on device "
              + this
              + ", whose largest buffer has "
              + properties.maxBufferBytes());
    }
    return newBuffer(type, byteSize, () -> Storage.pooled(pool, kind, byteSize, zeroed));
  }

  private Buffer newBuffer(@Nullable ScalarType type, long byteSize, Supplier<Storage> storage) {
    if (byteSize < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("a buffer cannot have a negative size");
    }
    if (type != null && byteSize % type.size() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          byteSize + " bytes are not a whole number of " + type + " values");
    }
    return lifetime.use(() -> new Buffer(this, type, storage.get(), lifetime));
  }

  private void free() {
    try (session;
        directQueues) {
      pool.trim();
    }
  }
}
