package dev.gantry.llvm.cpu;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The thread that looks out for interrupts and time limits, which a caller cannot do from inside a
 * kernel. It sleeps while the device is idle.
 */
final class Watchdog implements AutoCloseable {
  private static final long PERIOD_NANOS = 10_000_000;
  private static final int IDLE_PERIODS = 100;

  private final BooleanSupplier inspection;
  private final Thread thread;
  private volatile boolean asleep;
  private volatile boolean closed;

  /** Takes the inspection of every run, which tells whether there is any. */
  Watchdog(BooleanSupplier inspection) {
    this.inspection = inspection;
    thread = Thread.ofPlatform().name("gantry-cpu-watchdog").daemon().start(this::watch);
  }

  /** Says that a run has begun, after the inspection has become able to find it. */
  void alert() {
    if (asleep) {
      asleep = false;
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void watch() {
    for (int idle = 0; !closed; Thread.interrupted()) {
      asleep = idle >= IDLE_PERIODS;
      if (inspection.getAsBoolean()) {
        asleep = false;
        idle = 0;
      }
      if (asleep) {
        LockSupport.park(this);
        idle = 0;
      } else {
        LockSupport.parkNanos(this, PERIOD_NANOS);
        idle++;
      }
    }
  }
}
