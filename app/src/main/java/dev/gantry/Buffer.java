package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.ScalarType;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Memory on a device. It may exceed 2 GiB. It closes with its {@link Gantry} at the latest. */
public final class Buffer implements AutoCloseable {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private final Device device;
  private final @Nullable ScalarType type;
  private final Storage storage;
  private final long byteSize;
  private final Lifetime lifetime;

  Buffer(Device device, @Nullable ScalarType type, Storage storage, Lifetime owner) {
    this.device = device;
    this.type = type;
    this.storage = storage;
    byteSize = storage.memory().byteSize();
    lifetime = owner.child("the buffer", storage::free);
  }

  public Device device() {
    return device;
  }

  /** Returns the type of its values, unless it holds untyped bytes. */
  public Optional<ScalarType> type() {
    return Optional.ofNullable(type);
  }

  public long byteSize() {
    return byteSize;
  }

  public MemoryKind kind() {
    return storage.kind();
  }

  /** Copies all of a host segment into the buffer, from a byte offset on. */
  public void write(long offset, MemorySegment source) {
    requireRoom(offset, source);
    Work.onHost(
            device,
            lifetime,
            () -> HostMemory.copy(source, memory(), () -> memory().write(offset, source)))
        .copying("write", source.byteSize())
        .run();
  }

  /** Fills a host segment from the buffer, from a byte offset on. */
  public void read(long offset, MemorySegment destination) {
    requireRoom(offset, destination);
    HostMemory.requireWritable(destination);
    Work.onHost(device, lifetime, () -> readHeld(offset, destination))
        .copying("read", destination.byteSize())
        .run();
  }

  /** Copies it to a buffer of its size on the same device, and waits. */
  public void copyTo(Buffer destination) {
    Work.copy(this, destination).run();
  }

  /** Sets every value, or every byte of a buffer with no type, to a number, and waits. */
  public void fill(Object value) {
    Work.fill(this, value).run();
  }

  /**
   * Returns a view of a part, counted in values, or in bytes if the buffer has no type. It closes
   * with this buffer at the latest.
   */
  public Buffer slice(long start, long length) {
    long size = type == null ? 1 : type.size();
    if (start < 0 || length < 0 || length > byteSize / size - start) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "cannot take a slice of " + length + " from " + start + " on of " + this);
    }
    return slice(type, start * size, length * size);
  }

  /** Returns the buffer's own memory, if it is pinned or shared, or is on the CPU. */
  public MemorySegment segment() {
    return lifetime
        .use(storage::hostView)
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "the host cannot address the memory of device '"
                        + device
                        + "'; use read and write, or pinned or shared memory"));
  }

  /** Returns its address on the device, for another library. It is valid until this is closed. */
  public long address() {
    return lifetime.use(memory()::address).orElseThrow(() -> device.lacks("give out addresses"));
  }

  /** Copies out the bytes of a buffer of any type. */
  public byte[] toByteArray() {
    return readInto(new byte[arrayLength(Byte.BYTES)], MemorySegment::ofArray);
  }

  public short[] toShortArray() {
    return readInto(new short[lengthAs(ScalarType.SHORT)], MemorySegment::ofArray);
  }

  public int[] toIntArray() {
    return readInto(new int[lengthAs(ScalarType.INT)], MemorySegment::ofArray);
  }

  public long[] toLongArray() {
    return readInto(new long[lengthAs(ScalarType.LONG)], MemorySegment::ofArray);
  }

  public float[] toFloatArray() {
    return readInto(new float[lengthAs(ScalarType.FLOAT)], MemorySegment::ofArray);
  }

  public double[] toDoubleArray() {
    return readInto(new double[lengthAs(ScalarType.DOUBLE)], MemorySegment::ofArray);
  }

  /** Waits for the launches and copies that use the buffer, and frees it. */
  @Override
  public void close() {
    lifetime.close();
  }

  @Override
  public String toString() {
    return type == null
        ? "a buffer of " + byteSize() + " bytes"
        : "a buffer of " + byteSize() / type.size() + " " + type + " values";
  }

  DeviceMemory memory() {
    return storage.memory();
  }

  long offset() {
    return storage.offset();
  }

  boolean overlaps(Buffer other) {
    return storage.overlaps(other.storage);
  }

  Buffer slice(@Nullable ScalarType type, long offset, long byteSize) {
    return lifetime.use(() -> new Buffer(device, type, storage.slice(offset, byteSize), lifetime));
  }

  /** The caller holds the buffer's lifetime. */
  void readHeld(long offset, MemorySegment destination) {
    HostMemory.copy(destination, memory(), () -> memory().read(offset, destination));
  }

  Lifetime lifetime() {
    return lifetime;
  }

  /** Java has no unsigned types, so a buffer of one holds the signed type of its size too. */
  boolean holds(ScalarType wanted) {
    return type == null || type.sharesBitsWith(wanted);
  }

  void requireRoom(long offset, MemorySegment host) {
    if (offset < 0 || host.byteSize() > byteSize() - offset) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "cannot copy "
              + host.byteSize()
              + " bytes at offset "
              + offset
              + " of a buffer of "
              + byteSize()
              + " bytes");
    }
  }

  private int lengthAs(ScalarType wanted) {
    if (!holds(wanted) || byteSize() % wanted.size() != 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("cannot read " + this + " as " + wanted + " values");
    }
    return arrayLength(wanted.size());
  }

  private int arrayLength(int elementSize) {
    if (byteSize() / elementSize > MAX_ARRAY_LENGTH) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          this + " is too long for a Java array; use read or segment");
    }
    return (int) (byteSize() / elementSize);
  }

  private <A> A readInto(A array, Function<A, MemorySegment> view) {
    read(0, view.apply(array));
    return array;
  }
}
