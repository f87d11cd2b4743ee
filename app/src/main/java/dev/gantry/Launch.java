package dev.gantry;

import dev.gantry.lifetime.Lifetime;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.profile.Profiler;

/**
 * A kernel with its range and arguments, checked and ready to run. It holds the values as they were
 * when it was bound, and the buffers by reference. It needs no closing.
 */
public final class Launch {
  private final String kernel;
  private final Profiler profiler;
  private final Lifetime program;
  private final Arguments arguments;
  private final DeviceLaunch launch;

  Launch(
      String kernel,
      Profiler profiler,
      Lifetime program,
      Arguments arguments,
      DeviceLaunch launch) {
    this.kernel = kernel;
    this.profiler = profiler;
    this.program = program;
    this.arguments = arguments;
    this.launch = launch;
  }

  /**
   * Runs the kernel and waits for it. If it fails, the buffers hold whatever it had written by
   * then. Interrupting the thread stops a long launch between work-groups.
   */
  public void run() {
    program.acquire();
    try {
      arguments.acquire();
      try {
        runTimed();
      } finally {
        arguments.release();
      }
    } finally {
      program.release();
    }
  }

  private void runTimed() {
    if (!profiler.isEnabled()) {
      launch.run();
      return;
    }
    long start = System.nanoTime();
    try {
      launch.run();
    } finally {
      profiler.finish(Profiler.Kind.KERNEL, kernel, start);
    }
  }
}
