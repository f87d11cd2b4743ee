package dev.gantry.ports;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Memory that the host addresses directly, so that reading and writing it are plain copies. */
public interface MappedMemory extends DeviceMemory {
  MemorySegment segment();

  @Override
  default long byteSize() {
    return segment().byteSize();
  }

  @Override
  default void write(long offset, MemorySegment source) {
    MemorySegment.copy(source, 0, segment(), offset, source.byteSize());
  }

  @Override
  default void read(long offset, MemorySegment destination) {
    MemorySegment.copy(segment(), offset, destination, 0, destination.byteSize());
  }

  @Override
  default Optional<MemorySegment> hostView() {
    return Optional.of(segment());
  }
}
