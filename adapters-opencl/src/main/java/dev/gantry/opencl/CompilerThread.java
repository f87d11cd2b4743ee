package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.DeepStack;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Runs a driver's compiler on a thread of its own, which has a deep stack, and on which Linux
 * ignores attempts to install signal handlers. LLVM's are a danger even for a moment: one trap in
 * Java code deletes the compiler's files or ends the process.
 */
final class CompilerThread {
  private static final DeepStack THREAD =
      new DeepStack("the OpenCL driver", "gantry-opencl-build", 512L << 20);

  private static final Map<String, Integer> SIGACTION_CALL = Map.of("x86_64", 13, "aarch64", 134);
  private static final int PR_SET_SECCOMP = 22;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SECCOMP_MODE_FILTER = 2;
  private static final long LOAD_CALL_NUMBER = 0x20;
  private static final long SKIP_NEXT_UNLESS_EQUAL = 0x15 | 1 << 24;
  private static final long RETURN = 0x06;
  private static final long IGNORE = 0x00050000;
  private static final long ALLOW = 0x7fff0000;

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
                  ignoreSignalActions();
                  return work.get();
                }));
  }

  /**
   * Each instruction of the filter has its operation in the low word, and a value in the high. If
   * the kernel refuses it, the watch in {@link SignalHandlers} remains.
   */
  private static void ignoreSignalActions() {
    Integer call = SIGACTION_CALL.get(Target.HOST.architecture());
    if (call == null || !OperatingSystem.LINUX.isCurrent()) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      long[] filter = {
        LOAD_CALL_NUMBER,
        SKIP_NEXT_UNLESS_EQUAL | (long) call << 32,
        RETURN | IGNORE << 32,
        RETURN | ALLOW << 32
      };
      MemorySegment program =
          arena.allocateFrom(
              JAVA_LONG, filter.length, arena.allocateFrom(JAVA_LONG, filter).address());
      NativeCalls.ofLibc("prctl", PR_SET_NO_NEW_PRIVS, 1);
      NativeCalls.ofLibc("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address());
    }
  }
}
