package dev.gantry.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.invoke.Handles;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Shows on a terminal what a command is doing, once it has been silent for a while. The line is
 * wiped before any other output.
 */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 72;

  private final PrintStream terminal;
  private final Supplier<String> status;
  private final Duration patience;
  private final long start = System.nanoTime();
  private final Thread ticker;
  private long lastOutput = start;
  private boolean midLine;
  private boolean closed;
  private int shown;

  /** The test for a terminal is put off until there is something to show. */
  Progress(
      OutputStream errors, BooleanSupplier isTerminal, Supplier<String> status, Duration patience) {
    terminal = new PrintStream(errors, true, UTF_8);
    this.status = status;
    this.patience = patience;
    ticker = Thread.ofPlatform().name("gantry-progress").daemon().unstarted(() -> tick(isTerminal));
    ticker.start();
  }

  /** Asks the C library, since {@link System#console} knows of standard input and output only. */
  static boolean errorsGoToATerminal() {
    java.lang.foreign.Linker linker = java.lang.foreign.Linker.nativeLinker();
    Optional<MemorySegment> isatty =
        linker.defaultLookup().or(name -> linker.defaultLookup().find("_" + name)).find("isatty");
    try {
      return isatty.isPresent()
          && (int)
                  linker
                      .downcallHandle(isatty.get(), FunctionDescriptor.of(JAVA_INT, JAVA_INT))
                      .invokeExact(2)
              != 0;
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** Returns a stream that shares the terminal with the progress line. */
  OutputStream sharedWith(OutputStream stream) {
    return new FilterOutputStream(stream) {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        synchronized (Progress.this) {
          show("");
          lastOutput = System.nanoTime();
          midLine = length == 0 ? midLine : bytes[from + length - 1] != '\n';
          out.write(bytes, from, length);
        }
      }
    };
  }

  @Override
  public synchronized void close() {
    closed = true;
    ticker.interrupt();
    show("");
  }

  private void tick(BooleanSupplier isTerminal) {
    try {
      Thread.sleep(patience);
      if (!isTerminal.getAsBoolean()) {
        return;
      }
      while (true) {
        update();
        Thread.sleep(patience.dividedBy(4));
      }
    } catch (InterruptedException _) {
      // The command has ended.
    }
  }

  private synchronized void update() {
    long now = System.nanoTime();
    if (!closed && !midLine && now - lastOutput >= patience.toNanos()) {
      String doing = status.get().replaceAll("\\p{Cntrl}", " ");
      show(
          "gantry: "
              + doing.substring(0, Math.min(doing.length(), WIDTH - 16))
              + ", "
              + Duration.ofNanos(now - start).toSeconds()
              + " s");
    }
  }

  /** Leaves the cursor at the start of the line, for what native code may print. */
  private void show(String line) {
    if (shown > 0 || !line.isEmpty()) {
      terminal.print(line + " ".repeat(Math.max(shown - line.length(), 0)) + "\r");
      shown = line.length();
    }
  }
}
