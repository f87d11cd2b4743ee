package dev.gantry.domain.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.regex.Pattern;

/** A compiler's process. On Linux its memory is limited, and it ends when this JVM does. */
public final class ChildProcess implements AutoCloseable {
  private static final String MEMORY_PROPERTY = "gantry.compiler.memoryMib";
  private static final String MEMORY_VARIABLE = "GANTRY_COMPILER_MEMORY_MIB";
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("out of memory|bad_alloc|OutOfMemoryError|insufficient memory");

  private final Process process;
  private final Optional<Tether> tether;

  public ChildProcess(ProcessBuilder command) throws IOException {
    long memory = memoryLimitMib() << 20;
    // After a crash, LLVM would spend seconds on a stack trace that nobody reads.
    command.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
    process = command.start();
    tether = Tether.attach(process, memory);
  }

  /** Returns what a process printed as it crashed, or the limit if that was the cause. */
  public static String explainCrash(String lastWords) {
    return OUT_OF_MEMORY.matcher(lastWords).find()
        ? "it ran out of memory; the limit is "
            + memoryLimitMib()
            + " MiB, which "
            + MEMORY_VARIABLE
            + " sets"
        : lastWords;
  }

  /** Reads a stream to its end, and returns the text of its first bytes. */
  public static String readStart(InputStream printed, int keptBytes) throws IOException {
    try (printed) {
      byte[] kept = printed.readNBytes(keptBytes);
      printed.transferTo(OutputStream.nullOutputStream());
      return new String(kept, UTF_8);
    }
  }

  public Process process() {
    return process;
  }

  /** Ends the process and those that it has started, and waits until it is gone. */
  @Override
  public void close() {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
    tether.ifPresent(Tether::close);
  }

  private static long memoryLimitMib() {
    String setting =
        System.getProperty(MEMORY_PROPERTY, System.getenv().getOrDefault(MEMORY_VARIABLE, "4096"));
    if (!setting.matches("[1-9]\\d{2,8}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          MEMORY_VARIABLE + " takes a number of MiB, at least 100, not '" + setting + "'");
    }
    return Long.parseLong(setting);
  }
}
