package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Allocates large blocks on Linux's transparent huge pages. A kernel that strides or gathers
 * through ordinary pages spends much of its time on address translation.
 */
final class HugePages {
  static final long SIZE = 2 << 20;

  private static final long READ_WRITE = 3;
  private static final long PRIVATE_ANONYMOUS = 0x22;
  private static final long ADVISE_HUGE = 14;

  /** These functions take and return only integers in registers, so one handle serves all three. */
  private static final MethodHandle CALL =
      java.lang.foreign.Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private HugePages() {}

  /** Returns zeroed memory that is freed with the arena. */
  static MemorySegment allocate(long byteSize, Arena arena) {
    long length = Math.addExact(byteSize, 2 * SIZE);
    long mapped = call("mmap", 0, length, READ_WRITE, PRIVATE_ANONYMOUS);
    if (mapped == -1) {
      throw new OutOfMemoryError("the system refused " + length + " bytes");
    }
    long start = Math.ceilDiv(mapped, SIZE) * SIZE;
    // The last page is huge only if that wastes less than half of it.
    call("madvise", start, (byteSize + SIZE / 2) / SIZE * SIZE, ADVISE_HUGE, 0);
    return MemorySegment.ofAddress(start)
        .reinterpret(byteSize, arena, _ -> call("munmap", mapped, length, 0, 0));
  }

  private static long call(String function, long first, long second, long third, long fourth) {
    try {
      return (long)
          CALL.invokeExact(
              java.lang.foreign.Linker.nativeLinker().defaultLookup().findOrThrow(function),
              first,
              second,
              third,
              fourth,
              -1L,
              0L);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
