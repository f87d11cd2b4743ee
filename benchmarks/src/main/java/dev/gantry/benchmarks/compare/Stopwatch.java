package dev.gantry.benchmarks.compare;

import java.util.stream.DoubleStream;

/** Takes the median time of some work. */
final class Stopwatch {
  private static final int LEAST_RUNS = 3;
  private static final long BUDGET_NANOS = 120_000_000;

  private Stopwatch() {}

  static double warmMedianMillis(Runnable work) {
    work.run();
    return medianMillis(work);
  }

  /** Repeats work that has run before, at least three times and for 120 ms. */
  static double medianMillis(Runnable work) {
    DoubleStream.Builder times = DoubleStream.builder();
    long now = System.nanoTime();
    long end = now + BUDGET_NANOS;
    for (int runs = 0; runs < LEAST_RUNS || now < end; runs++) {
      long start = System.nanoTime();
      work.run();
      now = System.nanoTime();
      times.add((now - start) / 1e6);
    }
    double[] sorted = times.build().sorted().toArray();
    return sorted[sorted.length / 2];
  }
}
