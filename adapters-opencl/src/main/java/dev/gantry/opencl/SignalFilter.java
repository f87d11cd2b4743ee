package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;

/** Has Linux keep the calling thread, and those that it starts, from installing signal handlers. */
final class SignalFilter {
  /** The numbers of two system calls. */
  record SystemCalls(long sigaction, long seccomp) {}

  static final Optional<SystemCalls> CALLS =
      Optional.ofNullable(
              Map.of("x86_64", new SystemCalls(13, 317), "aarch64", new SystemCalls(134, 277))
                  .get(Target.HOST.architecture()))
          .filter(_ -> OperatingSystem.LINUX.isCurrent());

  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SET_MODE_FILTER = 1;
  private static final int NEW_LISTENER = 8;
  private static final long LOAD_CALL_NUMBER = 0x20;
  private static final long SKIP_NEXT_UNLESS_EQUAL = 0x15 | 1 << 24;
  private static final long RETURN = 0x06;
  private static final long IGNORE = 0x00050000;
  private static final long NOTIFY = 0x7fc00000;
  private static final long ALLOW = 0x7fff0000;

  private SignalFilter() {}

  /** Makes each attempt seem to succeed, if the kernel allows filters. */
  static void ignoreAttempts() {
    CALLS.ifPresent(calls -> install(calls, IGNORE, 0));
  }

  /** Returns a file descriptor on which each attempt waits for an answer, or else -1. */
  static int reportAttempts() {
    return CALLS.map(calls -> install(calls, NOTIFY, NEW_LISTENER)).orElse(-1);
  }

  /** Each instruction has its operation in the low word, and a value in the high. */
  private static int install(SystemCalls calls, long action, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      long[] filter = {
        LOAD_CALL_NUMBER,
        SKIP_NEXT_UNLESS_EQUAL | calls.sigaction() << 32,
        RETURN | action << 32,
        RETURN | ALLOW << 32
      };
      MemorySegment program =
          arena.allocateFrom(
              JAVA_LONG, filter.length, arena.allocateFrom(JAVA_LONG, filter).address());
      NativeCalls.ofLibc("prctl", PR_SET_NO_NEW_PRIVS, 1);
      return (int)
          NativeCalls.ofLibc("syscall", calls.seccomp(), SET_MODE_FILTER, flags, program.address());
    }
  }
}
