package dev.gantry.llvm.cpu;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.MappedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Host memory, which is the CPU's device memory: Gantry's own, or borrowed from the caller. */
final class CpuMemory implements MappedMemory {
  private static final long ALIGNMENT = 128;
  private static final long PAGE = 4096;
  private static final AtomicLong ALLOCATIONS = new AtomicLong();

  private final MemorySegment segment;
  private final @Nullable Arena owner;

  private final boolean borrowed;

  private CpuMemory(MemorySegment segment, @Nullable Arena owner, boolean borrowed) {
    this.borrowed = borrowed;
    this.segment = segment;
    this.owner = owner;
  }

  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static CpuMemory allocate(long byteSize) {
    // Large blocks all start at one offset in a page, and would compete for the same cache sets.
    long stagger = byteSize < 16 * PAGE ? 0 : ALLOCATIONS.getAndIncrement() * 5 * ALIGNMENT % PAGE;
    Arena arena = Arena.ofShared();
    try {
      long size = Math.addExact(byteSize, stagger);
      boolean huge = size >= HugePages.SIZE / 2 && Platform.current() == Platform.LINUX;
      return new CpuMemory(
          (huge ? HugePages.allocate(size, arena) : arena.allocate(size, ALIGNMENT))
              .asSlice(stagger),
          arena,
          false);
    } catch (OutOfMemoryError | ArithmeticException | IllegalArgumentException e) {
      arena.close();
      throw ErrorCode.OUT_OF_MEMORY.error(
          "cannot allocate " + byteSize + " bytes on device cpu", e);
    }
  }

  static CpuMemory borrow(MemorySegment segment) {
    return new CpuMemory(segment, null, true);
  }

  /** Returns the size of the machine's memory, or 0 where the C library does not say. */
  static long installed() {
    return Platform.current() == Platform.LINUX
        ? NativeCalls.ofLibc("get_phys_pages") * (int) NativeCalls.ofLibc("getpagesize")
        : 0;
  }

  @Override
  public MemorySegment segment() {
    return segment;
  }

  boolean isBorrowed() {
    return borrowed;
  }

  @Override
  public DeviceMemory slice(long offset, long byteSize) {
    return new CpuMemory(segment.asSlice(offset, byteSize), null, borrowed);
  }

  @Override
  public void close() {
    if (owner != null) {
      owner.close();
    }
  }
}
