package dev.gantry.ports;

import dev.gantry.domain.Ability;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Memory of a device. It may be empty. It is not closed while in use, nor before its slices are.
 * Ranges are in bounds and not empty.
 */
public interface DeviceMemory extends AutoCloseable {
  long byteSize();

  /** Copies all of a segment, on the heap or native, to a byte offset, and waits. */
  void write(long offset, MemorySegment source);

  /** Fills a segment, on the heap or native, from a byte offset, and waits. */
  void read(long offset, MemorySegment destination);

  /** Returns a view of a part, at any offset. Closing the view leaves this memory open. */
  DeviceMemory slice(long offset, long byteSize);

  /** Returns the memory itself, if the host can address it. Pinned and shared memory have one. */
  default Optional<MemorySegment> hostView() {
    return Optional.empty();
  }

  /** Returns its address on a device that has {@link Ability#DEVICE_ADDRESSES}. */
  default OptionalLong address() {
    return OptionalLong.empty();
  }

  @Override
  void close();
}
