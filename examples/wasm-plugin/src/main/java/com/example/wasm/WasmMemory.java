package com.example.wasm;

import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.entry.KernelLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A buffer, which is kept outside every sandbox.
 *
 * @param whole the allocation that it is a part of
 * @param arena frees the allocation; a slice has none
 */
record WasmMemory(
    MemorySegment whole,
    long start,
    long byteSize,
    boolean pinned,
    Turns turns,
    @Nullable Arena arena)
    implements DeviceMemory {

  static WasmMemory allocate(long byteSize, boolean pinned, Turns turns) {
    Arena arena = Arena.ofShared();
    try {
      return new WasmMemory(
          arena.allocate(byteSize, KernelLayout.ALIGNMENT), 0, byteSize, pinned, turns, arena);
    } catch (OutOfMemoryError e) {
      arena.close();
      throw ErrorCode.OUT_OF_MEMORY.error(
          "cannot allocate " + byteSize + " bytes on device 'wasm'", e);
    }
  }

  @Override
  public void write(long offset, MemorySegment source) {
    turns.take(() -> whole.asSlice(start + offset).copyFrom(source));
  }

  @Override
  public void read(long offset, MemorySegment destination) {
    turns.take(() -> destination.copyFrom(whole.asSlice(start + offset, destination.byteSize())));
  }

  @Override
  public DeviceMemory slice(long offset, long byteSize) {
    return new WasmMemory(whole, start + offset, byteSize, pinned, turns, null);
  }

  @Override
  public Optional<MemorySegment> hostView() {
    return pinned ? Optional.of(whole.asSlice(start, byteSize)) : Optional.empty();
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
    }
  }
}
