package dev.gantry.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.files.Folders;
import dev.gantry.ports.ToolRunner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a tool as a child process. */
public final class ProcessRunner implements ToolRunner {
  private static final int MAX_DIAGNOSTICS = 64 << 10;
  private static final String DIAGNOSTICS = ".gantry-diagnostics";

  @Override
  public Result run(Invocation invocation) {
    try {
      Path folder = Files.createTempDirectory("gantry-");
      try {
        return runIn(folder, invocation);
      } finally {
        Folders.remove(folder);
      }
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw ErrorCode.CANCELLED.error(invocation.program().getFileName() + " was interrupted", e);
      }
      throw ErrorCode.TOOL_UNAVAILABLE.error("cannot run " + invocation.program() + ": " + e, e);
    }
  }

  private static Result runIn(Path folder, Invocation invocation) throws IOException {
    for (var input : invocation.inputs().entrySet()) {
      Files.write(folder.resolve(input.getKey()), input.getValue().toArray());
    }
    Path diagnostics = folder.resolve(DIAGNOSTICS);
    Process process =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(invocation.program().toString()), invocation.arguments().stream())
                    .toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(diagnostics.toFile())
            .start();
    try {
      process.getOutputStream().close();
      await(process, invocation);
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
      }
    }
    Map<String, Bytes> outputs = new HashMap<>();
    for (String name : invocation.outputs()) {
      if (Files.exists(folder.resolve(name))) {
        outputs.put(name, Bytes.read(folder.resolve(name)));
      }
    }
    try (InputStream printed = Files.newInputStream(diagnostics)) {
      return new Result(
          process.exitValue(), new String(printed.readNBytes(MAX_DIAGNOSTICS), UTF_8), outputs);
    }
  }

  private static void await(Process process, Invocation invocation) {
    Path name = invocation.program().getFileName();
    try {
      if (!process.waitFor(invocation.timeLimit())) {
        throw ErrorCode.BUILD_TIMED_OUT.error(
            name + " took over " + invocation.timeLimit().toMillis() + " ms");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error(name + " was interrupted", e);
    }
  }
}
