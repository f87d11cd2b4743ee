package dev.gantry.ports;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One in-order stream of a device, used by one thread at a time. Gantry builds events, waits across
 * queues and callbacks above it: it hands over all the commands that are ready, from a thread of
 * the queue's own.
 */
public interface DeviceQueue extends AutoCloseable {
  /** Hears of each command that succeeds, in order, on the thread that called {@link #run}. */
  @FunctionalInterface
  interface Progress {
    /** Takes the time that the command took on the device. */
    void finished(Duration deviceTime);
  }

  /** Returns a queue that has the calling thread run each command, through the other ports. */
  static DeviceQueue onHost() {
    return new HostQueue();
  }

  /**
   * Runs commands in order, each seeing the effects of those before it. It should submit them all
   * before it waits. When it returns or throws, the device is done with every one of them.
   *
   * @param progress null if nobody needs their times
   */
  void run(List<Command> commands, @Nullable Progress progress);

  @Override
  default void close() {}
}
