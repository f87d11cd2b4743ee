package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.llvm.abi.LaunchBlock;
import dev.gantry.llvm.abi.Status;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One run of a launch, cut into chunks of groups. Each thread starts on its own share, so that it
 * finds the same data in its cache at the next run, and then takes what is left of the others'.
 */
final class Job {
  private static final int CHUNKS_PER_THREAD = 32;

  /** Keeps each share's cursor in a cache line of its own. */
  private static final int SPACING = 32;

  private final CompiledKernel kernel;
  private final MemorySegment launch;
  private final long scratchBytes;
  private final int dimensions;
  private final long groups;
  private final int shares;
  private final int chunks;
  private final AtomicIntegerArray cursors;
  private final AtomicInteger unfinished;
  private final Thread caller = Thread.currentThread();

  /**
   * The failure of the earliest chunk wins, so that a faulty launch always reports the same one.
   */
  private volatile int failedChunk = Integer.MAX_VALUE;

  private @Nullable Throwable failure;
  private volatile boolean callerParked;

  Job(
      CompiledKernel kernel,
      MemorySegment launch,
      long scratchBytes,
      int dimensions,
      long groups,
      int threads) {
    this.kernel = kernel;
    this.launch = launch;
    this.scratchBytes = scratchBytes;
    this.dimensions = dimensions;
    this.groups = groups;
    shares = (int) Math.min(threads, groups);
    chunks = shares == 1 ? 1 : (int) Math.min(groups, (long) shares * CHUNKS_PER_THREAD);
    cursors = new AtomicIntegerArray(shares * SPACING);
    unfinished = new AtomicInteger(chunks);
  }

  int shares() {
    return shares;
  }

  int chunks() {
    return chunks;
  }

  /** Runs chunks until none is left to take, and returns how many. */
  int work(int participant, Workspace workspace) {
    int done = 0;
    for (int turn = 0; turn < shares; turn++) {
      int share = (participant + turn) % shares;
      int first = (int) ((long) chunks * share / shares);
      int count = (int) ((long) chunks * (share + 1) / shares) - first;
      int at = share * SPACING;
      while (cursors.get(at) < count) {
        int taken = cursors.getAndIncrement(at);
        if (taken < count) {
          runChunk(first + taken, workspace);
          done++;
        }
      }
    }
    if (done > 0 && unfinished.addAndGet(-done) == 0 && callerParked) {
      LockSupport.unpark(caller);
    }
    return done;
  }

  /** Waits for the other threads, and throws if the launch failed or the caller was interrupted. */
  void await(long spinNanos) {
    boolean interrupted = false;
    for (long deadline = System.nanoTime() + spinNanos; unfinished.get() > 0; ) {
      if (System.nanoTime() - deadline < 0) {
        Thread.onSpinWait();
      } else if (!callerParked) {
        callerParked = true;
      } else {
        LockSupport.park(this);
        if (Thread.interrupted()) {
          interrupted = true;
          stop();
        }
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
    throwIfFailed();
  }

  private void runChunk(int chunk, Workspace workspace) {
    if (chunk > failedChunk) {
      return;
    }
    if (caller.isInterrupted()) {
      stop();
    }
    try {
      MemorySegment scratch = workspace.scratch(scratchBytes);
      switch (kernel.run(launch, scratch, firstGroupOf(chunk), firstGroupOf(chunk + 1))) {
        case Status.FAULT ->
            fail(chunk, FaultReport.read(scratch, kernel.signature().name(), dimensions));
        case Status.STOPPED ->
            fail(
                chunk,
                ErrorCode.CANCELLED.error(
                    "kernel '" + kernel.signature().name() + "' was interrupted"));
        default -> {}
      }
    } catch (RuntimeException | Error e) {
      fail(chunk, e);
    }
  }

  private long firstGroupOf(int chunk) {
    return groups / chunks * chunk + Math.min(chunk, groups % chunks);
  }

  private void stop() {
    launch.set(JAVA_LONG, LaunchBlock.STOP, 1);
  }

  private synchronized void fail(int chunk, Throwable cause) {
    if (chunk < failedChunk) {
      failure = cause;
      failedChunk = chunk;
    }
  }

  private void throwIfFailed() {
    if (failedChunk == Integer.MAX_VALUE) {
      return;
    }
    if (failure instanceof GantryException reported) {
      // The caller's stack says more than that of the thread which ran the chunk.
      reported.fillInStackTrace();
      throw reported;
    }
    throw new IllegalStateException(
        "kernel '" + kernel.signature().name() + "' could not be run", failure);
  }
}
