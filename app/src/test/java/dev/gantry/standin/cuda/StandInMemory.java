package dev.gantry.standin.cuda;

import static dev.gantry.standin.cuda.Refusal.Code.ILLEGAL_ADDRESS;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_VALUE;
import static dev.gantry.standin.cuda.Refusal.Code.OUT_OF_MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.MemoryKind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Allocations, copies and fills. New memory holds rubbish, and the host cannot address the GPU's.
 */
final class StandInMemory {
  private static final long NOT_ON_THE_HOST = 1L << 56;
  private static final int RANGE_START = 11;
  private static final int RANGE_SIZE = 12;

  private record Allocation(MemoryKind kind, long address, MemorySegment content) {}

  private final StandInDevice device;
  private final StandInStreams streams;
  private final NavigableMap<Long, Long> handles = new TreeMap<>();
  private long used;

  StandInMemory(StandInDevice device, StandInStreams streams) {
    this.device = device;
    this.streams = streams;
  }

  long allocate(MemoryKind kind, long size) {
    INVALID_VALUE.unless(size > 0, "a size must not be zero");
    INVALID_VALUE.unless(
        kind != MemoryKind.SHARED || size <= StandInDevice.MEMORY - used,
        "managed memory must fit the GPU");
    if (size > StandInDevice.MEMORY - used) {
      throw OUT_OF_MEMORY.error();
    }
    used += size;
    MemorySegment content = Arena.ofAuto().allocate(size, 256).fill((byte) 0xa5);
    long address = content.address() + (kind == MemoryKind.DEVICE ? NOT_ON_THE_HOST : 0);
    handles.put(address, device.add(new Allocation(kind, address, content)));
    return address;
  }

  /** Returns memory as a kernel finds it. */
  MemorySegment at(long address, long size) {
    return find(address, size).orElseThrow(ILLEGAL_ADDRESS::error);
  }

  void cuMemAlloc_v2(MemorySegment result, long size) {
    result.set(JAVA_LONG, 0, allocate(MemoryKind.DEVICE, size));
  }

  void cuMemAllocManaged(MemorySegment result, long size, int flags) {
    INVALID_VALUE.unless(flags == 1, "every stream must be able to use the memory");
    result.set(JAVA_LONG, 0, allocate(MemoryKind.SHARED, size));
  }

  void cuMemHostAlloc(MemorySegment result, long size, int flags) {
    INVALID_VALUE.unless(flags >> 2 == 0, "the host must be able to read the memory");
    result.set(JAVA_LONG, 0, allocate(MemoryKind.PINNED, size));
  }

  void cuMemFree_v2(long address) {
    INVALID_VALUE.unless(free(address) != MemoryKind.PINNED, "pinned memory needs cuMemFreeHost");
  }

  void cuMemFreeHost(long address) {
    INVALID_VALUE.unless(free(address) == MemoryKind.PINNED, "the memory must be pinned");
  }

  void cuMemGetInfo_v2(MemorySegment free, MemorySegment total) {
    free.set(JAVA_LONG, 0, StandInDevice.MEMORY - used);
    total.set(JAVA_LONG, 0, StandInDevice.MEMORY);
  }

  void cuPointerGetAttribute(MemorySegment result, int attribute, long address) {
    INVALID_VALUE.unless(
        attribute == RANGE_START || attribute == RANGE_SIZE, "the attribute must be known");
    Allocation allocation = holding(address, 1).orElseThrow(INVALID_VALUE::error);
    result.set(
        JAVA_LONG,
        0,
        attribute == RANGE_START ? allocation.address() : allocation.content().byteSize());
  }

  void cuMemcpyAsync(long destination, long source, long size, long stream) {
    require(source, size);
    require(destination, size);
    streams.enqueue(stream, () -> require(destination, size).copyFrom(require(source, size)));
  }

  void cuMemsetD8Async(long address, int value, long count, long stream) {
    require(address, count);
    streams.enqueue(stream, () -> require(address, count).fill((byte) value));
  }

  void cuMemsetD16Async(long address, int value, long count, long stream) {
    fill(address, Short.BYTES, Short.BYTES, value, count, stream);
  }

  void cuMemsetD32Async(long address, int value, long count, long stream) {
    fill(address, Integer.BYTES, Integer.BYTES, value, count, stream);
  }

  void cuMemsetD2D32Async(
      long address, long pitch, int value, long width, long height, long stream) {
    INVALID_VALUE.unless(pitch >= width * Integer.BYTES, "the rows must not overlap");
    for (long column = 0; column < width; column++) {
      fill(address + column * Integer.BYTES, Integer.BYTES, pitch, value, height, stream);
    }
  }

  private void fill(long address, int size, long step, int value, long count, long stream) {
    INVALID_VALUE.unless(address % size == 0 && step % size == 0, "the address must be aligned");
    long extent = (count - 1) * step + size;
    require(address, extent);
    MemorySegment pattern = MemorySegment.ofArray(new int[] {value});
    streams.enqueue(
        stream,
        () -> {
          MemorySegment memory = require(address, extent);
          for (long i = 0; i < count; i++) {
            MemorySegment.copy(pattern, 0, memory, i * step, size);
          }
        });
  }

  private MemoryKind free(long address) {
    INVALID_VALUE.unless(handles.containsKey(address), "the address must be of a live allocation");
    Allocation allocation = device.remove(handles.remove(address), Allocation.class);
    used -= allocation.content().byteSize();
    return allocation.kind();
  }

  private MemorySegment require(long address, long size) {
    Optional<MemorySegment> found = find(address, size);
    INVALID_VALUE.unless(found.isPresent(), "the bytes must lie in one live allocation");
    return found.orElseThrow();
  }

  private Optional<MemorySegment> find(long address, long size) {
    return holding(address, size)
        .map(allocation -> allocation.content().asSlice(address - allocation.address(), size));
  }

  private Optional<Allocation> holding(long address, long size) {
    return Optional.ofNullable(handles.floorEntry(address))
        .map(entry -> device.get(entry.getValue(), Allocation.class))
        .filter(
            allocation -> address - allocation.address() + size <= allocation.content().byteSize());
  }
}
