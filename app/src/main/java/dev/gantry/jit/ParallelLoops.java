package dev.gantry.jit;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The default scheduler. The caller always works on its own loop, and waits only for iterations
 * that other threads have begun, so nested loops cannot deadlock however few threads there are.
 */
final class ParallelLoops implements Handlers.Scheduler {
  private static final int CHUNKS_PER_THREAD = 16;

  private final int threads;
  private final ThreadPoolExecutor helpers;

  ParallelLoops(int threads) {
    this.threads = threads;
    helpers =
        new ThreadPoolExecutor(
            Math.max(threads - 1, 1),
            Math.max(threads - 1, 1),
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("gantry-host-", 1).daemon().stackSize(8 << 20).factory(),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void run(long count, LongConsumer body) {
    long size = Math.ceilDiv(count, (long) threads * CHUNKS_PER_THREAD);
    int chunks = (int) Math.ceilDiv(count, size);
    var next = new AtomicInteger();
    var finished = new Semaphore(0);
    Runnable work =
        () -> {
          for (int chunk = next.getAndIncrement(); chunk < chunks; chunk = next.getAndIncrement()) {
            try {
              LongStream.range(chunk * size, chunk * size + Math.min(size, count - chunk * size))
                  .forEach(body);
            } finally {
              finished.release();
            }
          }
        };
    IntStream.range(1, Math.min(threads, chunks)).forEach(_ -> helpers.execute(work));
    work.run();
    finished.acquireUninterruptibly(chunks);
    helpers.getQueue().removeIf(work::equals);
  }

  void close() {
    helpers.shutdown();
  }
}
