package dev.gantry.llvm.cpu;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that help a caller with its launch. They start on first use. After a launch they spin
 * briefly, since another often follows and waking a thread takes longer than a small launch does.
 */
final class ThreadPool implements AutoCloseable {
  private static final long SPIN_NANOS = 200_000;

  private final int threads;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final AtomicInteger published = new AtomicInteger();
  private final AtomicReferenceArray<@Nullable Workspace> spare;
  private volatile List<Helper> helpers = List.of();
  private volatile boolean closed;

  ThreadPool(int threads) {
    this.threads = threads;
    spare = new AtomicReferenceArray<>(2 * threads);
  }

  /** Returns how many threads work on a launch, the caller's included. */
  int threads() {
    return threads;
  }

  Workspace borrowWorkspace() {
    for (int i = 0; i < spare.length(); i++) {
      Workspace workspace = spare.getAndSet(i, null);
      if (workspace != null) {
        return workspace;
      }
    }
    return new Workspace();
  }

  void giveBack(Workspace workspace) {
    for (int i = 0; i < spare.length(); i++) {
      if (spare.compareAndSet(i, null, workspace)) {
        return;
      }
    }
    workspace.close();
  }

  /** Runs a job to its end, and returns about how many nanoseconds one thread alone would need. */
  long run(Job job, Workspace own) {
    boolean shared = job.shares() > 1;
    if (shared) {
      List<Helper> available = started();
      jobs.add(job);
      published.incrementAndGet();
      available.subList(0, job.shares() - 1).forEach(Helper::wake);
    }
    long start = System.nanoTime();
    int done = job.work(0, own);
    long elapsed = System.nanoTime() - start;
    if (shared) {
      jobs.remove(job);
    }
    job.await(SPIN_NANOS);
    return elapsed * job.chunks() / Math.max(done, 1);
  }

  @Override
  public synchronized void close() {
    closed = true;
    published.incrementAndGet();
    helpers.forEach(helper -> LockSupport.unpark(helper.thread));
    for (int i = 0; i < spare.length(); i++) {
      Optional.ofNullable(spare.getAndSet(i, null)).ifPresent(Workspace::close);
    }
  }

  private List<Helper> started() {
    if (helpers.isEmpty()) {
      start();
    }
    return helpers;
  }

  private synchronized void start() {
    if (helpers.isEmpty()) {
      helpers = IntStream.range(1, threads).mapToObj(Helper::new).toList();
      helpers.forEach(helper -> helper.thread.start());
    }
  }

  private final class Helper {
    private final int participant;
    private final Thread thread;
    private volatile boolean parked;

    Helper(int participant) {
      this.participant = participant;
      thread =
          Thread.ofPlatform().name("gantry-cpu-" + participant).daemon().unstarted(this::serve);
    }

    void wake() {
      if (parked) {
        LockSupport.unpark(thread);
      }
    }

    private void serve() {
      try (var workspace = new Workspace()) {
        for (int seen = published.get(); !closed; seen = awaitChange(seen)) {
          for (Job job : jobs) {
            job.work(participant, workspace);
          }
        }
      }
    }

    private int awaitChange(int seen) {
      for (long deadline = System.nanoTime() + SPIN_NANOS; published.get() == seen; ) {
        if (System.nanoTime() - deadline < 0) {
          Thread.onSpinWait();
        } else if (!parked) {
          parked = true;
        } else {
          LockSupport.park(this);
          Thread.interrupted();
        }
      }
      parked = false;
      return published.get();
    }
  }
}
