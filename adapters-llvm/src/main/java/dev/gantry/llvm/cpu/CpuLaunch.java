package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.invoke.Pinning;
import dev.gantry.llvm.abi.KernelLayout;
import dev.gantry.llvm.abi.LaunchBlock;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel bound to its range and arguments. */
final class CpuLaunch implements DeviceLaunch {
  /** Below this much work, handing some to another thread costs more than it saves. */
  private static final long WORTH_SHARING_NANOS = 4_000;

  /** A launch that is run alone is timed this often, in case its data has made it longer. */
  private static final int RUNS_PER_TIMING = 8;

  private final CompiledKernel kernel;
  private final ThreadPool pool;
  private final List<MemorySegment> borrowed;

  /** The launch block. Each run copies it into native memory, so it needs no freeing. */
  private final MemorySegment block;

  private final Job.Plan plan;
  private final Runnable unlimited;

  // Races on these two affect only which threads do the work.
  private boolean brief;
  private int runs;

  CpuLaunch(CompiledKernel kernel, Range range, List<Argument> arguments, ThreadPool pool) {
    this.kernel = kernel;
    this.pool = pool;
    unlimited = () -> execute(null);

    borrowed =
        memoryOf(arguments).stream().filter(CpuMemory::isBorrowed).map(CpuMemory::segment).toList();
    block = MemorySegment.ofArray(new long[Math.toIntExact(kernel.block().size() / Long.BYTES)]);

    KernelLayout layout = kernel.layout();
    Size local =
        kernel.signature().observesGroups()
            ? GroupSizes.forKernelThatObserves(range)
            : GroupSizes.tileFor(range.global(), layout, pool.threads());
    Size groupCount = Size.of(axis -> Math.ceilDiv(range.global().get(axis), local.get(axis)));

    long slots = layout.slots() == 0 ? KernelLayout.slotsFor(local.volume()) : layout.slots();
    block.set(JAVA_LONG, LaunchBlock.DIMENSIONS, range.dimensions());
    block.set(JAVA_LONG, LaunchBlock.SLOTS, slots);
    write(LaunchBlock.PerAxis.GLOBAL_SIZE, range.global());
    write(LaunchBlock.PerAxis.GLOBAL_OFFSET, range.offset());
    write(LaunchBlock.PerAxis.LOCAL_SIZE, local);
    write(LaunchBlock.PerAxis.GROUP_COUNT, groupCount);
    long scratchBytes =
        writeArguments(
                arguments,
                KernelLayout.aligned(layout.fixedBytes() + layout.bytesPerSlot() * slots))
            + KernelLayout.MARGIN;
    if (scratchBytes > KernelLayout.MAX_SCRATCH) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "kernel '"
              + kernel.signature().name()
              + "' needs over "
              + (KernelLayout.MAX_SCRATCH >> 20)
              + " MiB of local and private memory for a work-group, which is the limit");
    }
    plan = new Job.Plan(kernel, block, scratchBytes, range.dimensions(), groupCount.volume());
  }

  static List<CpuMemory> memoryOf(List<Argument> arguments) {
    List<CpuMemory> memory = new ArrayList<>();
    for (Argument argument : arguments) {
      if (argument instanceof Argument.Memory(CpuMemory buffer)) {
        memory.add(buffer);
      }
    }
    return memory;
  }

  @Override
  public void run() {
    if (borrowed.isEmpty()) {
      execute(null);
    } else {
      Pinning.during(borrowed, unlimited);
    }
  }

  @Override
  public void run(Duration limit) {
    if (borrowed.isEmpty()) {
      execute(limit);
    } else {
      Pinning.during(borrowed, () -> execute(limit));
    }
  }

  private void execute(@Nullable Duration limit) {
    Job job = pool.begin(plan, limit);
    try {
      if (plan.groups() == 1 || (brief && ++runs % RUNS_PER_TIMING != 0)) {
        job.runAlone();
      } else if (brief) {
        long start = System.nanoTime();
        job.runAlone();
        brief = System.nanoTime() - start < WORTH_SHARING_NANOS;
      } else {
        brief = pool.share(job) < WORTH_SHARING_NANOS;
      }
    } finally {
      pool.end(job);
    }
  }

  private void write(LaunchBlock.PerAxis field, Size value) {
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      block.set(JAVA_LONG, field.offset(axis), value.get(axis));
    }
  }

  /** Places local memory from an offset in the scratch memory on, and returns where that ends. */
  private long writeArguments(List<Argument> arguments, long free) {
    for (int position = 0; position < arguments.size(); position++) {
      switch (arguments.get(position)) {
        case Argument.Value(Bytes bytes) ->
            MemorySegment.copy(
                bytes.toArray(),
                0,
                block,
                JAVA_BYTE,
                kernel.block().argument(position),
                bytes.size());
        case Argument.Memory(DeviceMemory memory) ->
            writePointer(position, ((CpuMemory) memory).segment().address(), memory.byteSize());
        case Argument.Null() -> writePointer(position, 0, 0);
        case Argument.Local(long byteSize) -> {
          writePointer(position, free, byteSize);
          free += KernelLayout.aligned(Math.min(byteSize, KernelLayout.MAX_SCRATCH));
        }
      }
    }
    return free;
  }

  private void writePointer(int position, long address, long size) {
    block.set(JAVA_LONG, kernel.block().argument(position), address);
    block.set(JAVA_LONG, kernel.block().argumentSize(position), size);
  }
}
