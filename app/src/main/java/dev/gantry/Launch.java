package dev.gantry;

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
   * then. Interrupting the thread stops a long launch between work-groups.
   */
  public void run() {
    guard.acquire();
    try {
      if (launch != null && printer != null) {
        printer.accept(() -> runTimed(launch));
      } else if (launch != null) {
        runTimed(launch);
      }
    } finally {
      guard.release();
    }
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

  private void runTimed(DeviceLaunch launch) {
    Timeline timeline = device.profiler().timeline();
    if (!device.profiler().isEnabled() && !timeline.isOn()) {
      launch.run();
      return;
    }
    long start = System.nanoTime();
    try {
      timeline.run(activity, launch::run);
    } finally {
      count(Duration.ofNanos(System.nanoTime() - start));
    }
  }
}
