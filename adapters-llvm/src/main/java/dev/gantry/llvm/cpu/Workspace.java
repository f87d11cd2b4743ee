package dev.gantry.llvm.cpu;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The native memory that one thread needs to run kernels. It grows as launches need, and is reused.
 */
final class Workspace implements AutoCloseable {
  private @Nullable CpuMemory launch;
  private @Nullable CpuMemory scratch;

  /** Returns a native copy of a launch block, valid until the next call. */
  MemorySegment hold(MemorySegment block) {
    if (launch == null || launch.byteSize() < block.byteSize()) {
      launch = replace(launch, block.byteSize());
    }
    launch.write(0, block);
    return launch.segment();
  }

  MemorySegment scratch(long bytes) {
    if (scratch == null || scratch.byteSize() < bytes) {
      scratch = replace(scratch, bytes);
    }
    return scratch.segment();
  }

  @Override
  public void close() {
    Stream.of(launch, scratch).filter(Objects::nonNull).forEach(CpuMemory::close);
  }

  private static CpuMemory replace(@Nullable CpuMemory old, long bytes) {
    CpuMemory larger = CpuMemory.allocate(Long.highestOneBit(2 * bytes - 1));
    if (old != null) {
      old.close();
    }
    return larger;
  }
}
