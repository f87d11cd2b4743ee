package dev.gantry.benchmarks.compare;

/** How a contender did on a kernel. */
sealed interface Outcome {
  /** Its result was right. */
  record Timed(double millis) implements Outcome {}

  /** It could not run the kernel, or its result was wrong. */
  record Failed(String reason) implements Outcome {}
}
