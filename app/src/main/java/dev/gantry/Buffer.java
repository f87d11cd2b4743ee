package dev.gantry;

import dev.gantry.domain.ErrorCode;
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
  private final DeviceMemory memory;
  private final Lifetime lifetime;

  Buffer(Device device, @Nullable ScalarType type, DeviceMemory memory, Lifetime owner) {
    this.device = device;
    this.type = type;
    this.memory = memory;
    lifetime = owner.child("the buffer", memory::close);
  }

  public Device device() {
    return device;
  }

  /** Returns the type of its values, unless it holds untyped bytes. */
  public Optional<ScalarType> type() {
    return Optional.ofNullable(type);
  }

  public long byteSize() {
    return memory.byteSize();
  }

  /** Copies all of a host segment into the buffer, from a byte offset on. */
  public void write(long offset, MemorySegment source) {
    transfer(offset, source, () -> memory.write(offset, source));
  }

  /** Fills a host segment from the buffer, from a byte offset on. */
  public void read(long offset, MemorySegment destination) {
    transfer(offset, destination, () -> memory.read(offset, destination));
  }

  /** Returns the buffer's own memory, on a device where the host can address it. */
  public MemorySegment segment() {
    return lifetime
        .use(memory::hostView)
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "the host cannot address the memory of device '"
                        + device
                        + "'; use read and write"));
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
    return memory;
  }

  Lifetime lifetime() {
    return lifetime;
  }

  /** Java has no unsigned types, so a buffer of one holds the signed type of its size too. */
  boolean holds(ScalarType wanted) {
    return type == null || type.sharesBitsWith(wanted);
  }

  private void transfer(long offset, MemorySegment host, Runnable copy) {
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
    lifetime.acquire();
    try {
      copy.run();
    } finally {
      lifetime.release();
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
