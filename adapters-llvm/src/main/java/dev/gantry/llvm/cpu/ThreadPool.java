package dev.gantry.llvm.cpu;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that help a caller with its launch. They start on first use. After a launch they spin
 * briefly, since another often follows and waking a thread takes longer than a small launch does.
 */
final class ThreadPool implements AutoCloseable {
  private static final long SPIN_NANOS = 200_000;

  private final int threads;
  private final AtomicInteger published = new AtomicInteger();

  /** Every job, in use or spare. It is replaced and never changed, so reading takes no lock. */
  private volatile List<Job> jobs = List.of();

  private final AtomicReferenceArray<@Nullable Job> spare;
  private final Watchdog watchdog = new Watchdog(this::inspectJobs);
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

  /** Starts a run, which the caller must {@link #end}. */
  Job begin(Job.Plan plan, @Nullable Duration limit) {
    Job job = borrow();
    try {
      job.begin(plan, limit);
    } catch (RuntimeException e) {
      giveBack(job);
      throw e;
    }
    watchdog.alert();
    return job;
  }

  /** Runs a job on all threads, and returns about how many nanoseconds one alone would need. */
  long share(Job job, long firstGroup) {
    List<Helper> available = helpers.isEmpty() ? start() : helpers;
    int shares = job.open(threads, firstGroup);
    published.incrementAndGet();
    for (int i = 0; i < shares - 1; i++) {
      available.get(i).wake();
    }
    return job.finish(SPIN_NANOS);
  }

  void end(Job job) {
    job.end();
    giveBack(job);
  }

  @Override
  public synchronized void close() {
    closed = true;
    published.incrementAndGet();
    helpers.forEach(helper -> LockSupport.unpark(helper.thread));
    watchdog.close();
    jobs.forEach(Job::close);
  }

  private Job borrow() {
    for (int i = 0; i < spare.length(); i++) {
      Job job = spare.getAndSet(i, null);
      if (job != null) {
        return job;
      }
    }
    var job = new Job(threads);
    synchronized (this) {
      jobs = Stream.concat(jobs.stream(), Stream.of(job)).toList();
    }
    return job;
  }

  private void giveBack(Job job) {
    for (int i = 0; i < spare.length(); i++) {
      if (spare.compareAndSet(i, null, job)) {
        return;
      }
    }
    synchronized (this) {
      jobs = jobs.stream().filter(other -> !other.equals(job)).toList();
    }
    job.close();
  }

  private boolean inspectJobs() {
    boolean any = false;
    List<Job> all = jobs;
    for (int i = 0; i < all.size(); i++) {
      any |= all.get(i).stopFlag().inspect();
    }
    return any;
  }

  private synchronized List<Helper> start() {
    if (helpers.isEmpty()) {
      helpers = IntStream.range(1, threads).mapToObj(Helper::new).toList();
      helpers.forEach(helper -> helper.thread.start());
    }
    return helpers;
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
          List<Job> all = jobs;
          for (int i = 0; i < all.size(); i++) {
            all.get(i).help(participant, workspace);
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
