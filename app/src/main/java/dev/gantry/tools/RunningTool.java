package dev.gantry.tools;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.process.ChildProcess;
import dev.gantry.ports.ToolRunner;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A tool's process, with the threads that feed it and collect what it prints. */
final class RunningTool implements ToolRunner.Filter {
  private static final int MAX_DIAGNOSTICS = 64 << 10;

  private final Path program;
  private final ChildProcess child;
  private final CompletableFuture<Bytes> input = new CompletableFuture<>();
  private final Future<Bytes> output;
  private final Future<String> diagnostics;

  /** With its error stream redirected, all that the tool prints counts as diagnostics. */
  RunningTool(ProcessBuilder command) {
    program = Path.of(command.command().getFirst());
    // No unseen setting is to change the result.
    command
        .environment()
        .keySet()
        .removeAll(Set.of("CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"));
    try {
      child = new ChildProcess(command);
    } catch (IOException e) {
      throw cannotRun(program, e);
    }
    Process process = child.process();
    boolean merged = command.redirectErrorStream();
    InputStream printed = merged ? process.getInputStream() : process.getErrorStream();
    diagnostics = inBackground(() -> ChildProcess.readStart(printed, MAX_DIAGNOSTICS));
    output =
        inBackground(
            () -> {
              feed();
              return merged ? Bytes.EMPTY : Bytes.copyOf(process.getInputStream().readAllBytes());
            });
  }

  static GantryException cannotRun(Path program, Exception cause) {
    return ErrorCode.TOOL_UNAVAILABLE.error("cannot run " + program + ": " + cause, cause);
  }

  @Override
  public boolean isWaiting() {
    return child.process().isAlive();
  }

  @Override
  public ToolRunner.Result finish(Bytes content, Duration timeLimit) {
    input.complete(content);
    long limit = TimeUnit.NANOSECONDS.convert(timeLimit);
    try {
      if (!child.process().waitFor(limit, TimeUnit.NANOSECONDS)) {
        throw new TimeoutException();
      }
      return new ToolRunner.Result(
          child.process().exitValue(),
          diagnostics.get(limit, TimeUnit.NANOSECONDS),
          Map.of(OUTPUT, output.get(limit, TimeUnit.NANOSECONDS)));
    } catch (TimeoutException e) {
      throw ErrorCode.BUILD_TIMED_OUT.error(
          program.getFileName() + " took over " + timeLimit.toMillis() + " ms", e);
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt(String.valueOf(program.getFileName()), e);
    } catch (ExecutionException e) {
      throw cannotRun(program, e);
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    child.close();
    input.complete(Bytes.EMPTY);
  }

  private void feed() {
    try (OutputStream toTool = child.process().getOutputStream()) {
      toTool.write(input.join().toArray());
    } catch (IOException endedEarly) {
      // Its exit status and its diagnostics say why.
    }
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    Thread.ofPlatform().name("gantry-tool").daemon().start(task);
    return task;
  }
}
