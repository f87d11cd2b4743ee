package dev.gantry.vulkan;

import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A buffer or a slice of one.
 *
 * @param viewable whether the caller may have it as a segment
 */
record VulkanMemory(Span span, boolean viewable, Transfers transfers, Runnable release)
    implements DeviceMemory {
  @Override
  public long byteSize() {
    return span.byteSize();
  }

  @Override
  public void write(long offset, MemorySegment source) {
    transfers.write(span.slice(offset, source.byteSize()), source);
  }

  @Override
  public void read(long offset, MemorySegment destination) {
    transfers.read(span.slice(offset, destination.byteSize()), destination);
  }

  @Override
  public DeviceMemory slice(long offset, long byteSize) {
    return new VulkanMemory(span.slice(offset, byteSize), viewable, transfers, () -> {});
  }

  @Override
  public Optional<MemorySegment> hostView() {
    return viewable ? Optional.of(span.mapped()) : Optional.empty();
  }

  @Override
  public OptionalLong address() {
    return OptionalLong.of(span.address());
  }

  @Override
  public void close() {
    release.run();
  }
}
