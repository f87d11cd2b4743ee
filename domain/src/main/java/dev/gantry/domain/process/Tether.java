package dev.gantry.domain.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.invoke.NativeCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Has Linux kill a process when this one ends, even by {@code kill -9}. It holds both ends of a
 * pipe, each set to send that process SIGKILL when the other end closes.
 */
final class Tether implements AutoCloseable {
  private static final boolean AVAILABLE = OperatingSystem.LINUX.isCurrent();
  private static final int RLIMIT_DATA = 2;
  private static final int RLIMIT_CORE = 4;
  private static final int F_SETFL = 4;
  private static final int F_SETOWN = 8;
  private static final int F_SETSIG = 10;
  private static final int O_ASYNC = 0x2000;
  private static final int O_CLOEXEC = 0x80000;
  private static final int SIGKILL = 9;

  private int[] ends;

  private Tether(int[] ends) {
    this.ends = ends;
  }

  /** Also limits the process's memory, and keeps it from leaving a core file. */
  static Optional<Tether> attach(Process process, long memoryBytes) {
    if (!AVAILABLE) {
      return Optional.empty();
    }
    try (Arena arena = Arena.ofConfined()) {
      limit(process, RLIMIT_DATA, arena.allocateFrom(JAVA_LONG, memoryBytes, memoryBytes));
      limit(process, RLIMIT_CORE, arena.allocateFrom(JAVA_LONG, 0, 0));
      MemorySegment pipe = arena.allocate(JAVA_INT, 2);
      if ((int) NativeCalls.ofLibc("pipe2", pipe.address(), O_CLOEXEC) != 0) {
        return Optional.empty();
      }
      int[] ends = pipe.toArray(JAVA_INT);
      for (int end : ends) {
        NativeCalls.ofLibc("fcntl", end, F_SETOWN, process.pid());
        NativeCalls.ofLibc("fcntl", end, F_SETSIG, SIGKILL);
        NativeCalls.ofLibc("fcntl", end, F_SETFL, O_ASYNC);
      }
      return Optional.of(new Tether(ends));
    }
  }

  @Override
  public synchronized void close() {
    for (int end : ends) {
      NativeCalls.ofLibc("close", end);
    }
    ends = new int[0];
  }

  private static void limit(Process process, int resource, MemorySegment softAndHard) {
    NativeCalls.ofLibc("prlimit", process.pid(), resource, softAndHard.address(), 0);
  }
}
