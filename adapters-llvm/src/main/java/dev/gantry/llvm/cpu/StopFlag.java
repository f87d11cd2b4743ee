package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.entry.LaunchBlock;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The flag in a launch block that stops a kernel, and the reasons to raise it. */
final class StopFlag {
  private static final int IDLE = 0;
  private static final int ARMED = 1;

  /** The run cannot end meanwhile, so a flag that is meant for it never stops the next one. */
  private static final int INSPECTED = 2;

  private final AtomicInteger state = new AtomicInteger();
  private MemorySegment launch = MemorySegment.NULL;
  private @Nullable Thread caller;
  private @Nullable Duration limit;
  private long start;

  /** Starts to watch the calling thread's run. */
  void arm(MemorySegment block, @Nullable Duration timeLimit) {
    launch = block;
    caller = Thread.currentThread();
    limit = timeLimit;
    start = timeLimit == null ? 0 : System.nanoTime();
    state.set(ARMED);
  }

  void disarm() {
    while (!state.compareAndSet(ARMED, IDLE)) {
      Thread.onSpinWait();
    }
    caller = null;
  }

  /** Raises the flag if the caller is interrupted or late. Returns whether a run is under way. */
  boolean inspect() {
    if (!state.compareAndSet(ARMED, INSPECTED)) {
      return false;
    }
    if (requireNonNull(caller).isInterrupted() || isLate()) {
      raise();
    }
    state.set(ARMED);
    return true;
  }

  void raise() {
    launch.set(JAVA_LONG, LaunchBlock.STOP, 1);
  }

  /** Returns the error for a kernel that has seen the flag. */
  GantryException reason(String kernel) {
    return isLate()
        ? ErrorCode.TIMED_OUT.error(
            "kernel '"
                + kernel
                + "' was stopped at its time limit of "
                + requireNonNull(limit).toMillis()
                + " ms")
        : ErrorCode.CANCELLED.error("kernel '" + kernel + "' was interrupted");
  }

  private boolean isLate() {
    return limit != null && System.nanoTime() - start >= TimeUnit.NANOSECONDS.convert(limit);
  }
}
