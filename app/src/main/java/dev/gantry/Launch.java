package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.lifetime.Guard;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.profile.Activity;
import dev.gantry.profile.Profiler;
import dev.gantry.profile.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its range and arguments, checked and ready to run. It holds the values as they were
 * when it was bound, and the buffers by reference. It needs no closing.
 */
public final class Launch {
  private final Activity activity;
  private final Device device;
  private final Guard guard;

  /** An empty range has none. */
  private final @Nullable DeviceLaunch launch;

  /** Takes a run of a kernel that calls {@code printf}, and prints what that leaves. */
  private final @Nullable Consumer<Runnable> printer;

  Launch(
      Activity activity,
      Device device,
      Guard guard,
      @Nullable DeviceLaunch launch,
      @Nullable Consumer<Runnable> printer) {
    this.printer = printer;
    this.activity = activity;
    this.device = device;
    this.guard = guard;
    this.launch = launch;
  }

  /**
   * Runs the kernel and waits for it. If it fails, the buffers hold whatever it had written by
   * then. On the CPU, interrupting the thread stops the kernel.
   */
  public void run() {
    runWithin(null);
  }

  /**
   * Runs the kernel, and stops it with {@link ErrorCode#TIMED_OUT} if it is not done in time. A
   * device that cannot stop a kernel refuses to start it.
   */
  public void run(Duration limit) {
    if (!limit.isPositive()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a time limit must be positive, not " + limit);
    }
    runWithin(limit);
  }

  Activity activity() {
    return activity;
  }

  Work work() {
    if (launch != null && printer != null) {
      return Work.onHost(device, guard, () -> printer.accept(launch::run));
    }
    return new Work(
        device, guard, launch == null ? List.of() : List.of(new Command.Launch(launch)), null);
  }

  /** Tells the profiler of a run that has just ended. */
  void count(Duration time) {
    if (device.profiler().isEnabled()) {
      device
          .profiler()
          .finish(Profiler.Kind.KERNEL, activity.name(), System.nanoTime() - time.toNanos());
    }
  }

  private void runWithin(@Nullable Duration limit) {
    guard.acquire();
    try {
      if (launch != null && printer != null) {
        printer.accept(() -> runTimed(launch, limit));
      } else if (launch != null) {
        runTimed(launch, limit);
      }
    } finally {
      guard.release();
    }
  }

  private void runTimed(DeviceLaunch launch, @Nullable Duration limit) {
    Timeline timeline = device.profiler().timeline();
    if (!device.profiler().isEnabled() && !timeline.isOn()) {
      execute(launch, limit);
      return;
    }
    long start = System.nanoTime();
    try {
      timeline.run(activity, () -> execute(launch, limit));
    } finally {
      count(Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private static void execute(DeviceLaunch launch, @Nullable Duration limit) {
    if (limit == null) {
      launch.run();
    } else {
      launch.run(limit);
    }
  }
}
