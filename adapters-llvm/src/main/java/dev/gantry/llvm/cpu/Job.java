package dev.gantry.llvm.cpu;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.GantryException;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.ports.entry.FaultReport;
import dev.gantry.ports.entry.Status;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A run of a launch, cut into chunks of groups. Each thread starts on its own share, so that it
 * finds the same data in its cache at the next run, and then takes what is left of the others'. A
 * job serves one run after another, so that a run allocates nothing.
 */
final class Job implements AutoCloseable {
  private static final int CHUNKS_PER_THREAD = 32;

  /** A thread takes this part of what is left of a share. */
  private static final int STRIDE_SHARE = 4;

  /** Keeps each share's cursor in a cache line of its own. */
  private static final int SPACING = 32;

  private static final int OPEN = 1 << 30;
  private static final int NONE = Integer.MAX_VALUE;

  private final Workspace own = new Workspace();
  private final StopFlag stop = new StopFlag();
  private final AtomicIntegerArray cursors;

  /** The number of helpers at work, and whether more may join. It publishes the fields below. */
  private final AtomicInteger gate = new AtomicInteger();

  private @Nullable Plan plan;
  private MemorySegment launch = MemorySegment.NULL;
  private long firstGroup;
  private long groups;
  private int shares;
  private int chunks;
  private volatile @Nullable Thread parkedCaller;

  /** The earliest chunk's failure wins, so that a faulty launch always reports the same one. */
  private volatile int failedChunk = NONE;

  private @Nullable Throwable failure;

  /** What every run of one launch has in common. */
  record Plan(
      CompiledKernel kernel, MemorySegment block, long scratchBytes, int dimensions, long groups) {}

  Job(int threads) {
    cursors = new AtomicIntegerArray(threads * SPACING);
  }

  StopFlag stopFlag() {
    return stop;
  }

  /** Starts a run on the calling thread, which must call {@link #end}. */
  void begin(Plan next, @Nullable Duration limit) {
    plan = next;
    launch = own.hold(next.block());
    stop.arm(launch, limit);
  }

  void end() {
    stop.disarm();
  }

  void runAlone(long first, long end) {
    run(first, end, own);
  }

  /** Lets helpers in on the groups from one on, and returns how many threads have a share. */
  int open(int threads, long first) {
    firstGroup = first;
    groups = requireNonNull(plan).groups() - first;
    shares = (int) Math.min(threads, groups);
    chunks = (int) Math.min(groups, (long) shares * CHUNKS_PER_THREAD);
    for (int share = 0; share < shares; share++) {
      cursors.setPlain(share * SPACING, 0);
    }
    failedChunk = NONE;
    if (Thread.currentThread().isInterrupted()) {
      stop.raise();
    }
    gate.set(OPEN);
    return shares;
  }

  /** Takes a helper's part, if the job is open. */
  void help(int participant, Workspace workspace) {
    for (int seen = gate.get(); seen >= OPEN; seen = gate.get()) {
      if (gate.compareAndSet(seen, seen + 1)) {
        work(participant, workspace);
        if (gate.decrementAndGet() == 0) {
          LockSupport.unpark(parkedCaller);
        }
        return;
      }
    }
  }

  /**
   * Takes the caller's part, and returns about how many nanoseconds one thread alone would need.
   */
  long finish(long spinNanos) {
    long start = System.nanoTime();
    int done = work(0, own);
    long end = System.nanoTime();
    if (gate.addAndGet(-OPEN) != 0) {
      awaitHelpers(end + spinNanos);
    }
    if (failedChunk != NONE) {
      // The caller's stack says more than that of the thread which ran the chunk.
      throw failure instanceof GantryException reported
          ? (GantryException) reported.fillInStackTrace()
          : new IllegalStateException("a kernel could not be run", failure);
    }
    return (end - start) * chunks / Math.max(done, 1);
  }

  @Override
  public void close() {
    own.close();
  }

  /** Runs chunks until none is left to take, and returns how many. */
  private int work(int participant, Workspace workspace) {
    int done = 0;
    for (int turn = 0; turn < shares; turn++) {
      int share = (participant + turn) % shares;
      int first = (int) ((long) chunks * share / shares);
      int count = (int) ((long) chunks * (share + 1) / shares) - first;
      int at = share * SPACING;
      // Long strides at first spare calls, and short ones at the end even the threads out.
      for (int next = cursors.get(at); next < count; next = cursors.get(at)) {
        int taken = Math.max(1, (count - next) / STRIDE_SHARE);
        if (cursors.compareAndSet(at, next, next + taken)) {
          runChunks(first + next, taken, workspace);
          done += taken;
        }
      }
    }
    return done;
  }

  private void awaitHelpers(long spinUntil) {
    boolean interrupted = false;
    while (gate.get() != 0) {
      if (System.nanoTime() - spinUntil < 0) {
        Thread.onSpinWait();
      } else if (parkedCaller == null) {
        parkedCaller = Thread.currentThread();
      } else {
        LockSupport.park(this);
        if (Thread.interrupted()) {
          interrupted = true;
          stop.raise();
        }
      }
    }
    parkedCaller = null;
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void runChunks(int chunk, int count, Workspace workspace) {
    try {
      if (chunk < failedChunk) {
        run(firstGroupOf(chunk), firstGroupOf(chunk + count), workspace);
      }
    } catch (RuntimeException | Error e) {
      fail(chunk, e);
    }
  }

  private void run(long first, long end, Workspace workspace) {
    Plan current = requireNonNull(plan);
    MemorySegment scratch = workspace.scratch(current.scratchBytes());
    int status = current.kernel().run(launch, scratch, first, end);
    if (status != Status.DONE) {
      String kernel = current.kernel().signature().name();
      throw status == Status.STOPPED
          ? stop.reason(kernel)
          : FaultReport.read(scratch, NativeCalls::textAt, kernel, current.dimensions());
    }
  }

  private long firstGroupOf(int chunk) {
    return firstGroup + groups / chunks * chunk + Math.min(chunk, groups % chunks);
  }

  private synchronized void fail(int chunk, Throwable cause) {
    if (chunk < failedChunk) {
      failure = cause;
      failedChunk = chunk;
    }
  }
}
