package dev.gantry;

import dev.gantry.domain.MemoryKind;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The memory behind a buffer, where it came from, and how it goes back. */
final class Storage {
  private final DeviceMemory memory;
  private final MemoryKind kind;
  private final boolean borrowed;
  private final Runnable free;
  private final Storage whole;
  private final long offset;
  private @Nullable Arena views;

  private Storage(
      DeviceMemory memory,
      MemoryKind kind,
      boolean borrowed,
      Runnable free,
      @Nullable Storage whole,
      long offset) {
    this.memory = memory;
    this.kind = kind;
    this.borrowed = borrowed;
    this.free = free;
    this.whole = whole == null ? this : whole;
    this.offset = offset;
  }

  static Storage pooled(MemoryPool pool, MemoryKind kind, long byteSize, boolean zeroed) {
    DeviceMemory memory = pool.take(kind, byteSize, zeroed);
    return new Storage(memory, kind, false, () -> pool.giveBack(kind, memory), null, 0);
  }

  /** Takes memory that the caller or a program owns. */
  static Storage borrowed(DeviceMemory memory) {
    return new Storage(memory, MemoryKind.DEVICE, true, memory::close, null, 0);
  }

  Storage slice(long start, long byteSize) {
    DeviceMemory part = memory.slice(start, byteSize);
    return new Storage(part, kind, borrowed, part::close, whole, offset + start);
  }

  DeviceMemory memory() {
    return memory;
  }

  MemoryKind kind() {
    return kind;
  }

  /** Returns where it starts in its allocation. */
  long offset() {
    return offset;
  }

  boolean overlaps(Storage other) {
    return whole.equals(other.whole)
        && offset < other.offset + other.memory.byteSize()
        && other.offset < offset + memory.byteSize();
  }

  /** Pooled memory outlives its buffer, so the caller's view has a scope that does not. */
  @SuppressWarnings("MustBeClosedChecker") // It closes in free.
  synchronized Optional<MemorySegment> hostView() {
    Optional<MemorySegment> view = memory.hostView();
    if (borrowed || view.isEmpty() || !view.get().isNative()) {
      return view;
    }
    if (views == null) {
      views = Arena.ofShared();
    }
    return Optional.of(view.get().reinterpret(views, null));
  }

  synchronized void free() {
    if (views != null) {
      views.close();
    }
    free.run();
  }
}
