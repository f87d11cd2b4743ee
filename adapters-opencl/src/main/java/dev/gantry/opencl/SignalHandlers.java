package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's signal handlers in place. Drivers that are built on LLVM put in their own as they
 * start and as they compile, and then a null check or a safepoint on any thread ends the process.
 * {@link SignalFilter} prevents that where it can. While such a call runs, a thread also watches
 * for it, and undoes it at once.
 */
final class SignalHandlers {
  private static final boolean POSIX = !OperatingSystem.WINDOWS.isCurrent();
  private static final int SIGFPE = 8;
  private static final int SIGSEGV = 11;
  private static final int SIGNALS = 32;

  /** It is larger than {@code struct sigaction} anywhere. That starts with the handler. */
  private static final long ACTION_BYTES = 256;

  private static final long FLAGS_OFFSET = 136;
  private static final int SA_SIGINFO = 4;
  private static final int SA_RESETHAND = 0x80000000;
  private static final long WATCH_NANOS = 100_000;
  private static final MemorySegment WANTED =
      Arena.global().allocate(SIGNALS * ACTION_BYTES, Long.BYTES);
  private static final MemorySegment FOUND = Arena.global().allocate(ACTION_BYTES, Long.BYTES);
  private static final Object LOCK = new Object();

  private static volatile @Nullable Thread watcher;

  /** The driver's handler for a division by zero, which passes on those of other threads. */
  private static volatile long driverHandler;

  private static long jvmHandler;
  private static int calls;
  private static int dividing;

  private SignalHandlers() {}

  static <T> T keptDuring(Supplier<T> call) {
    if (!POSIX) {
      return call.get();
    }
    synchronized (LOCK) {
      if (calls++ == 0) {
        IntStream.range(1, SIGNALS)
            .forEach(signal -> swap(signal, MemorySegment.NULL, wanted(signal)));
        Thread thread =
            Thread.ofPlatform()
                .name("gantry-signal-watch")
                .daemon()
                .unstarted(SignalHandlers::watch);
        watcher = thread;
        thread.start();
      }
    }
    try {
      return call.get();
    } finally {
      synchronized (LOCK) {
        restoreAll();
        if (--calls == 0) {
          watcher = null;
        }
      }
    }
  }

  /** Runs kernels that may divide by zero, which OpenCL allows and x86 traps. */
  static void forgivingDivision(Runnable work) {
    if (driverHandler == 0) {
      work.run();
      return;
    }
    synchronized (LOCK) {
      if (dividing++ == 0) {
        jvmHandler = handleDivisionWith(driverHandler);
      }
    }
    try {
      work.run();
    } finally {
      synchronized (LOCK) {
        if (--dividing == 0) {
          handleDivisionWith(jvmHandler);
        }
      }
    }
  }

  private static void watch() {
    while (Thread.currentThread().equals(watcher)) {
      synchronized (LOCK) {
        if (calls > 0 && (isReplaced(SIGSEGV) || isReplaced(SIGFPE))) {
          restoreAll();
        }
      }
      LockSupport.parkNanos(WATCH_NANOS);
    }
  }

  private static boolean isReplaced(int signal) {
    return swap(signal, MemorySegment.NULL, FOUND) && handlerOf(FOUND) != handlerOf(wanted(signal));
  }

  private static void restoreAll() {
    for (int signal = 1; signal < SIGNALS; signal++) {
      if (isReplaced(signal) && swap(signal, wanted(signal), FOUND)) {
        noteDriverAction(signal, handlerOf(FOUND), FOUND.get(JAVA_INT, FLAGS_OFFSET));
      }
    }
  }

  /**
   * Keeps a handler for division that resumes. LLVM's own runs once, to die. The flags are Linux's.
   */
  static void noteDriverAction(int signal, long handler, int flags) {
    if (signal == SIGFPE && (flags & (SA_SIGINFO | SA_RESETHAND)) == SA_SIGINFO) {
      driverHandler = handler;
    }
  }

  /** Returns the handler that was there. */
  private static long handleDivisionWith(long handler) {
    MemorySegment action = wanted(SIGFPE);
    if (calls == 0) {
      swap(SIGFPE, MemorySegment.NULL, action);
    }
    long before = handlerOf(action);
    action.set(JAVA_LONG, 0, handler);
    swap(SIGFPE, action, MemorySegment.NULL);
    return before;
  }

  private static MemorySegment wanted(int signal) {
    return WANTED.asSlice(signal * ACTION_BYTES, ACTION_BYTES);
  }

  private static long handlerOf(MemorySegment action) {
    return action.get(JAVA_LONG, 0);
  }

  private static boolean swap(int signal, MemorySegment action, MemorySegment previous) {
    return (int) NativeCalls.ofLibc("sigaction", signal, action.address(), previous.address()) == 0;
  }
}
