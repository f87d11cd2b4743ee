package dev.gantry.llvm.frontend;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.Bytes;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.Shutdown;
import dev.gantry.ports.ToolRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Starts clang, which takes longer than a small compile does. Once the same command has come twice
 * in a row, a process with that command is kept waiting for the next source.
 */
@Singleton
final class ClangProcesses {
  private record Command(List<String> arguments, Path folder) {}

  private final ToolRunner tools;
  private @Nullable Command last;
  private @Nullable CompletableFuture<ToolRunner.Filter> spare;
  private boolean closed;

  @Inject
  ClangProcesses(ToolRunner tools, Shutdown shutdown) {
    this.tools = tools;
    shutdown.register(this::close);
  }

  ToolRunner.Result run(List<String> arguments, Path folder, Bytes source, Duration timeLimit) {
    var command = new Command(arguments, folder);
    try (ToolRunner.Filter clang =
        exchangeSpare(command).flatMap(ClangProcesses::ifWaiting).orElseGet(() -> start(command))) {
      return clang.finish(source, timeLimit);
    }
  }

  /** Takes the spare process if it has this command, and starts its successor. */
  private synchronized Optional<CompletableFuture<ToolRunner.Filter>> exchangeSpare(
      Command command) {
    if (closed || !command.equals(last)) {
      discardSpare();
      last = command;
      return Optional.empty();
    }
    var taken = Optional.ofNullable(spare);
    spare =
        CompletableFuture.supplyAsync(
            () -> start(command), Thread.ofPlatform().name("gantry-clang").daemon()::start);
    return taken;
  }

  private ToolRunner.Filter start(Command command) {
    return tools.start(Toolchain.clang(), command.arguments(), command.folder());
  }

  /** A spare process that could not start, or has been killed, costs only time. */
  private static Optional<ToolRunner.Filter> ifWaiting(CompletableFuture<ToolRunner.Filter> spare) {
    Optional<ToolRunner.Filter> started =
        spare.handle((process, _) -> Optional.ofNullable(process)).join();
    if (started.isPresent() && !started.get().isWaiting()) {
      started.get().close();
      return Optional.empty();
    }
    return started;
  }

  private void discardSpare() {
    if (spare != null) {
      ifWaiting(spare).ifPresent(ToolRunner.Filter::close);
      spare = null;
    }
  }

  private synchronized void close() {
    closed = true;
    discardSpare();
  }
}
