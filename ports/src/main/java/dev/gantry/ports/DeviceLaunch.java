package dev.gantry.ports;

/**
 * A kernel with its range and arguments, ready to run any number of times, also from several
 * threads and queues at once. It needs no closing.
 */
public interface DeviceLaunch {
  /** Runs the kernel and waits for it. The module and the memory stay open until it returns. */
  void run();
}
