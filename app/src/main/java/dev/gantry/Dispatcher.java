package dev.gantry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceQueue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one queue. It hands the device all the commands up to the next thing that the host
 * must do, so a device that is kept busy gets long batches, and one that is idle starts at once.
 */
final class Dispatcher {
  private static final int MAX_BATCH = 256;

  /** The work that fails together: all that is queued until the caller has heard of a failure. */
  final class Epoch {
    private volatile @Nullable Throwable failure;

    /** Lets what is queued from now on run. */
    void end() {
      synchronized (Dispatcher.this) {
        if (equals(current)) {
          current = new Epoch();
        }
      }
    }

    void requireOtherThread() {
      Dispatcher.this.requireOtherThread();
    }

    private void fail(Throwable cause) {
      synchronized (Dispatcher.this) {
        failure = requireNonNullElse(failure, cause);
      }
    }
  }

  private record Entry(Work work, Event event, Epoch epoch, Consumer<Duration> afterwards) {}

  private final DeviceQueue queue;
  private final Thread thread;
  private final Deque<Entry> waiting = new ArrayDeque<>();
  private Epoch current = new Epoch();
  private @Nullable Epoch running;
  private boolean closing;

  Dispatcher(String name, DeviceQueue queue) {
    this.queue = queue;
    thread = Thread.ofPlatform().name(name).daemon().unstarted(this::serve);
    thread.start();
  }

  /**
   * Holds what the work uses from now until it is done.
   *
   * @param afterwards is given its time, which is zero if it failed, before its event completes
   */
  synchronized Event submit(Work work, Consumer<Duration> afterwards) {
    if (closing) {
      throw ErrorCode.CLOSED.error("the queue is closed");
    }
    work.guard().acquire();
    var entry = new Entry(work, new Event(current), current, afterwards);
    waiting.add(entry);
    notifyAll();
    return entry.event();
  }

  synchronized void cancel() {
    stop("the queue's work was cancelled");
    current.end();
  }

  void requireOtherThread() {
    if (Thread.currentThread().equals(thread)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a callback cannot wait for its own queue; do that in a stage of an event's future");
    }
  }

  /** Runs what is queued, and ends the thread. */
  void close() {
    requireOtherThread();
    synchronized (this) {
      closing = true;
      notifyAll();
    }
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        stop("the queue was interrupted as it closed, and dropped the rest of its work");
      }
    }
    queue.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns, once, a failure that no wait has thrown. */
  synchronized Optional<Throwable> takeFailure() {
    Optional<Throwable> failure = Optional.ofNullable(current.failure);
    current.end();
    return failure;
  }

  private synchronized void stop(String reason) {
    if (current.equals(running)) {
      thread.interrupt();
    }
    if (running != null || !waiting.isEmpty()) {
      current.fail(ErrorCode.CANCELLED.error(reason));
    }
  }

  private void serve() {
    for (Deque<Entry> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
      Epoch epoch = batch.getFirst().epoch();
      if (epoch.failure == null) {
        try {
          new Batch(batch).run();
        } catch (Throwable e) {
          epoch.fail(e);
        }
      }
      for (Entry entry : batch) {
        release(entry, Duration.ZERO);
        entry.event().fail(requireNonNull(epoch.failure));
      }
    }
  }

  private synchronized Deque<Entry> nextBatch() {
    running = null;
    var _ = Thread.interrupted();
    while (waiting.isEmpty() && !closing) {
      try {
        wait();
      } catch (InterruptedException _) {
        // Only running work is interrupted, and there is none.
      }
    }
    Deque<Entry> batch = new ArrayDeque<>();
    running = waiting.isEmpty() ? null : waiting.getFirst().epoch();
    while (batch.size() < MAX_BATCH
        && !waiting.isEmpty()
        && waiting.getFirst().epoch().equals(running)
        && (batch.isEmpty() || batch.getLast().work().onHost() == null)) {
      batch.add(waiting.remove());
    }
    return batch;
  }

  /** If a listener throws, the work behind fails, and no event is left incomplete. */
  private static void release(Entry entry, Duration time) {
    entry.work().guard().release();
    try {
      entry.afterwards().accept(time);
      entry.work().report(time);
    } catch (Throwable e) {
      entry.epoch().fail(e);
    }
  }

  /** Takes each entry off the front as it succeeds. Only the last can have work for the host. */
  private final class Batch implements DeviceQueue.Progress {
    private final Deque<Entry> entries;
    private int commandsDone;
    private Duration time = Duration.ZERO;

    Batch(Deque<Entry> entries) {
      this.entries = entries;
    }

    void run() {
      List<Command> commands = new ArrayList<>();
      entries.forEach(entry -> commands.addAll(entry.work().commands()));
      Runnable onHost = entries.getLast().work().onHost();
      advance();
      if (!commands.isEmpty()) {
        queue.run(commands, this);
      }
      if (entries.size() != (onHost == null ? 0 : 1)) {
        throw ErrorCode.INTERNAL.error("the device did not report each command that it ran");
      }
      if (onHost != null && entries.getFirst().epoch().failure == null) {
        long start = System.nanoTime();
        onHost.run();
        time = commandsDone > 0 ? time : Duration.ofNanos(System.nanoTime() - start);
        finishFirst();
      }
    }

    @Override
    public void finished(Duration deviceTime) {
      commandsDone++;
      time = time.plus(deviceTime);
      advance();
    }

    private void advance() {
      while (!entries.isEmpty()
          && entries.getFirst().work().onHost() == null
          && entries.getFirst().work().commands().size() == commandsDone) {
        finishFirst();
      }
    }

    private void finishFirst() {
      Entry entry = entries.removeFirst();
      release(entry, time);
      entry.event().succeed(time);
      commandsDone = 0;
      time = Duration.ZERO;
    }
  }
}
