package dev.gantry;

import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceSession;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Lends a device queue to each thread that runs commands and waits for them itself. */
final class DirectQueues implements AutoCloseable {
  private final DeviceSession session;
  private final Deque<DeviceQueue> idle = new ConcurrentLinkedDeque<>();

  DirectQueues(DeviceSession session) {
    this.session = session;
  }

  void run(List<Command> commands) {
    if (commands.isEmpty()) {
      return;
    }
    DeviceQueue queue = Objects.requireNonNullElseGet(idle.poll(), session::openQueue);
    try {
      queue.run(commands, null);
    } finally {
      idle.push(queue);
    }
  }

  @Override
  public void close() {
    idle.forEach(DeviceQueue::close);
  }
}
