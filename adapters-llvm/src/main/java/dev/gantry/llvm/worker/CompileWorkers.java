package dev.gantry.llvm.worker;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Shutdown;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The pool of worker processes: one for each build under way, up to the number of processors. A
 * worker that has been idle for a minute is stopped, and so are all when Gantry closes.
 */
@Singleton
public final class CompileWorkers {
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(1);

  private record Idle(Worker worker, long since) {}

  private final Semaphore permits = new Semaphore(Runtime.getRuntime().availableProcessors());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("gantry-compile-", 0).daemon().factory());
  private final Deque<Idle> idle = new ArrayDeque<>();
  private final Set<Worker> all = new HashSet<>();
  private boolean reaping;
  private boolean closed;

  @Inject
  CompileWorkers(Shutdown shutdown) {
    shutdown.register(this::close);
  }

  /** Starts a worker now if there is none, so that it loads LLVM while clang runs. */
  public synchronized void warmUp() {
    if (all.isEmpty()) {
      giveBack(take());
    }
  }

  /** Runs a task that has no inputs, outside any build. */
  public Image ask(Class<? extends WorkerTask> task, ImageKind wanted) {
    return run(
        task,
        List.of(),
        wanted,
        BuildContext.silent(new BuildRequest(Target.HOST, BuildOptions.defaults(), null)));
  }

  public Image run(
      Class<? extends WorkerTask> task,
      List<Image> inputs,
      ImageKind wanted,
      BuildContext context) {
    try {
      permits.acquire();
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt("compiling " + Image.names(inputs), e);
    }
    try {
      Worker worker = take();
      try {
        return worker.run(task, inputs, wanted, context);
      } finally {
        if (worker.isFit()) {
          giveBack(worker);
        } else {
          dismiss(worker);
        }
      }
    } finally {
      permits.release();
    }
  }

  private synchronized Worker take() {
    if (closed) {
      throw ErrorCode.CLOSED.error("this Gantry is closed");
    }
    while (!idle.isEmpty()) {
      Worker worker = idle.pop().worker();
      if (worker.isFit()) {
        return worker;
      }
      dismiss(worker);
    }
    var worker = new Worker(threads);
    all.add(worker);
    return worker;
  }

  private synchronized void giveBack(Worker worker) {
    idle.push(new Idle(worker, System.nanoTime()));
    if (!reaping && !closed) {
      reaping = true;
      threads.execute(this::reap);
    }
  }

  private synchronized void dismiss(Worker worker) {
    all.remove(worker);
    worker.retire();
  }

  private synchronized void reap() {
    try {
      while (!idle.isEmpty()) {
        long left = idle.getLast().since() + IDLE_LIMIT.toNanos() - System.nanoTime();
        if (left > 0) {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        } else {
          dismiss(idle.removeLast().worker());
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
    reaping = false;
  }

  private synchronized void close() {
    closed = true;
    all.forEach(Worker::retire);
    threads.shutdownNow();
  }
}
