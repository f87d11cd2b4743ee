package dev.gantry.ports;

import dev.gantry.domain.ErrorCode;
import java.time.Duration;

/**
 * A kernel with its range and arguments, ready to run any number of times, also from several
 * threads and queues at once. It needs no closing.
 */
public interface DeviceLaunch {
  /** Runs the kernel and waits for it. The module and the memory stay open until it returns. */
  void run();

  /** Does the same, and stops the kernel at a positive time limit, if the device is able to. */
  default void run(Duration limit) {
    throw ErrorCode.UNSUPPORTED.error(
        "this device cannot stop a kernel, so it takes no time limit; the cpu device can");
  }
}
