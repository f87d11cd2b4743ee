package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Lets the drivers start on a thread whose calls of {@code sigaction} this one answers. No handler
 * is installed, even for a moment, and PoCL's for a division by zero is kept for its kernels.
 */
final class DriverStart {
  private static final long RECEIVE = 0xC0502100L;
  private static final long SEND = 0xC0182101L;
  private static final long POLLIN = 1;
  private static final int POLL_MILLIS = 1;
  private static final int SIGNAL_SET_BYTES = 8;

  /** The words of a {@code seccomp_notif}: an id, the thread, and from the fifth the arguments. */
  private static final int NOTICE_WORDS = 10;

  private static final int FIRST_ARGUMENT = 4;

  private static boolean started;

  private DriverStart() {}

  static synchronized <T> T run(Supplier<T> discovery) {
    if (started || needsPrivileges()) {
      return discovery.get();
    }
    started = true;
    var listener = new CompletableFuture<Integer>();
    var task =
        new FutureTask<>(
            () -> {
              try {
                listener.complete(SignalFilter.reportAttempts());
              } finally {
                listener.complete(-1);
              }
              return discovery.get();
            });
    Thread.ofPlatform().name("gantry-opencl-start").daemon().start(task);
    int descriptor = listener.join();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment poll = arena.allocate(JAVA_LONG);
      while (!task.isDone()) {
        poll.set(JAVA_LONG, 0, Integer.toUnsignedLong(descriptor) | POLLIN << 32);
        NativeCalls.ofLibc("poll", poll.address(), 1, POLL_MILLIS);
        if ((poll.get(JAVA_LONG, 0) >> 48 & POLLIN) != 0) {
          answer(descriptor, arena);
        }
      }
    } finally {
      NativeCalls.ofLibc("close", descriptor);
    }
    if (task.state() == Future.State.FAILED) {
      throw Handles.unchecked(task.exceptionNow());
    }
    return task.resultNow();
  }

  /** NVIDIA's driver makes its device files with a setuid program, which a filter would forbid. */
  private static boolean needsPrivileges() {
    return SignalFilter.CALLS.isEmpty()
        || (Files.exists(Path.of("/proc/driver/nvidia"))
            && !Files.exists(Path.of("/dev/nvidia-uvm")));
  }

  private static void answer(int descriptor, Arena arena) {
    MemorySegment notice = arena.allocate(JAVA_LONG, NOTICE_WORDS);
    if ((int) NativeCalls.ofLibc("ioctl", descriptor, RECEIVE, notice.address()) != 0) {
      return;
    }
    long[] words = notice.toArray(JAVA_LONG);
    // The addresses of a child process mean nothing here.
    if (Files.exists(Path.of("/proc/self/task/" + (int) words[1]))) {
      emulate((int) words[FIRST_ARGUMENT], words[FIRST_ARGUMENT + 1], words[FIRST_ARGUMENT + 2]);
    }
    NativeCalls.ofLibc(
        "ioctl", descriptor, SEND, arena.allocateFrom(JAVA_LONG, words[0], 0, 0).address());
  }

  /** The kernel's form of an action starts with the handler and the flags. */
  private static void emulate(int signal, long wanted, long previous) {
    if (wanted != 0) {
      long[] action =
          MemorySegment.ofAddress(wanted).reinterpret(2 * Long.BYTES).toArray(JAVA_LONG_UNALIGNED);
      SignalHandlers.noteDriverAction(signal, action[0], (int) action[1]);
    }
    NativeCalls.ofLibc(
        "syscall",
        SignalFilter.CALLS.orElseThrow().sigaction(),
        signal,
        0,
        previous,
        SIGNAL_SET_BYTES);
  }
}
