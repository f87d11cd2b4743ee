package dev.gantry.opencl;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.process.DeepStack;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Runs a driver's compiler on a thread of its own, which has a deep stack, and on which Linux
 * ignores attempts to install signal handlers. LLVM's are a danger even for a moment: one trap in
 * Java code deletes the compiler's files or ends the process.
 */
final class CompilerThread {
  private static final DeepStack THREAD =
      new DeepStack("the OpenCL driver", "gantry-opencl-build", 512L << 20);

  private CompilerThread() {}

  static <T> T call(String input, Supplier<T> work) {
    return call(input, BuildOptions.defaults().timeLimit(), work);
  }

  static <T> T call(String input, Duration limit, Supplier<T> work) {
    return SignalHandlers.keptDuring(
        () ->
            THREAD.call(
                input,
                limit,
                () -> {
                  SignalFilter.ignoreAttempts();
                  return work.get();
                }));
  }
}
