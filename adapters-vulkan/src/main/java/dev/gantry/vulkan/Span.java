package dev.gantry.vulkan;

import static java.util.Objects.requireNonNull;

import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;

/** Some bytes of an allocation. */
record Span(Allocation allocation, long offset, long byteSize) {
  static Span of(DeviceMemory memory) {
    return ((VulkanMemory) memory).span();
  }

  Span slice(long start, long size) {
    return new Span(allocation, offset + start, size);
  }

  long buffer() {
    return allocation.buffer();
  }

  long address() {
    return allocation.address() + offset;
  }

  boolean isMapped() {
    return allocation.mapped() != null;
  }

  MemorySegment mapped() {
    return requireNonNull(allocation.mapped()).asSlice(offset, byteSize);
  }
}
