package dev.gantry.llvm.cpu;

import dev.gantry.domain.invoke.NativeCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Allocates large blocks on Linux's transparent huge pages. A kernel that strides or gathers
 * through ordinary pages spends much of its time on address translation.
 */
final class HugePages {
  static final long SIZE = 2 << 20;

  private static final long READ_WRITE = 3;
  private static final long PRIVATE_ANONYMOUS = 0x22;
  private static final long ADVISE_HUGE = 14;

  private HugePages() {}

  /** Returns zeroed memory that is freed with the arena. */
  static MemorySegment allocate(long byteSize, Arena arena) {
    long length = Math.addExact(byteSize, 2 * SIZE);
    long mapped = NativeCalls.ofLibc("mmap", 0, length, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
    if (mapped == -1) {
      throw new OutOfMemoryError("the system refused " + length + " bytes");
    }
    long start = Math.ceilDiv(mapped, SIZE) * SIZE;
    // The last page is huge only if that wastes less than half of it.
    NativeCalls.ofLibc("madvise", start, (byteSize + SIZE / 2) / SIZE * SIZE, ADVISE_HUGE);
    return MemorySegment.ofAddress(start)
        .reinterpret(byteSize, arena, _ -> NativeCalls.ofLibc("munmap", mapped, length));
  }
}
