package dev.gantry.llvm.cpu;

import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.invoke.Pinning;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.entry.EntryCall;
import dev.gantry.ports.entry.KernelLayout;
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

  /** The sample of such a run is one of this many parts. */
  private static final int SAMPLES = 16;

  private final ThreadPool pool;
  private final List<MemorySegment> borrowed = new ArrayList<>();
  private final long workItems;

  private final Job.Plan plan;
  private final Runnable unlimited;

  // Races on these two affect only which threads do the work.
  private boolean brief;
  private int runs;

  CpuLaunch(CompiledKernel kernel, Range range, List<Argument> arguments, ThreadPool pool) {
    this.pool = pool;
    unlimited = () -> execute(null);

    for (CpuMemory memory : memoryOf(arguments)) {
      if (memory.isBorrowed()) {
        borrowed.add(memory.segment());
      }
    }
    workItems = range.global().volume();
    brief = workItems <= kernel.briefUpTo().get();

    KernelLayout layout = kernel.layout();
    Size local =
        kernel.signature().observesGroups()
            ? GroupSizes.forKernelThatObserves(range)
            : GroupSizes.tileFor(range.global(), layout, pool.threads());
    EntryCall call =
        EntryCall.of(
            kernel.signature(),
            layout,
            range,
            local,
            arguments,
            memory -> ((CpuMemory) memory).segment().address());
    plan =
        new Job.Plan(kernel, call.block(), call.scratchBytes(), range.dimensions(), call.groups());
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
      if (plan.groups() == 1 || (brief && runs++ % RUNS_PER_TIMING != 0)) {
        job.runAlone(0, plan.groups());
      } else {
        brief = (brief ? tryAlone(job) : pool.share(job, 0)) < WORTH_SHARING_NANOS;
        plan.kernel().briefUpTo().setPlain(brief ? workItems : 0);
      }
    } finally {
      pool.end(job);
    }
  }

  /**
   * Runs a sample, and shares the rest if that is long after all. Returns the nanoseconds of work.
   */
  private long tryAlone(Job job) {
    long sample = Math.ceilDiv(plan.groups(), SAMPLES);
    long start = System.nanoTime();
    job.runAlone(0, sample);
    if (System.nanoTime() - start >= WORTH_SHARING_NANOS) {
      return pool.share(job, sample);
    }
    job.runAlone(sample, plan.groups());
    return System.nanoTime() - start;
  }
}
