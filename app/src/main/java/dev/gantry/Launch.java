package dev.gantry;

import dev.gantry.ports.DeviceLaunch;

/**
 * A kernel with its range and arguments, checked and ready to run. It holds the values as they were
 * when it was bound, and the buffers by reference. It needs no closing.
 */
public final class Launch {
  private final Lifetime program;
  private final Arguments arguments;
  private final DeviceLaunch launch;

  Launch(Lifetime program, Arguments arguments, DeviceLaunch launch) {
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
        launch.run();
      } finally {
        arguments.release();
      }
    } finally {
      program.release();
    }
  }
}
