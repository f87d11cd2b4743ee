package dev.gantry.ports;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Memory that a device's kernels can access. It is not closed while in use. */
public interface DeviceMemory extends AutoCloseable {
  long byteSize();

  /** Copies all of a host segment to this memory, starting at a byte offset. */
  void write(long offset, MemorySegment source);

  /** Fills a host segment from this memory, starting at a byte offset. */
  void read(long offset, MemorySegment destination);

  /** Returns the memory itself, if the host can address it. Closing invalidates the view. */
  default Optional<MemorySegment> hostView() {
    return Optional.empty();
  }

  @Override
  void close();
}
