package dev.gantry.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.files.Folders;
import dev.gantry.ports.ToolRunner;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  @Override
  public Optional<Path> find(String name, List<String> versionedNames, List<Path> folders) {
    String variable = "GANTRY_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    String setting =
        System.getProperty("gantry.tool." + name, System.getenv().getOrDefault(variable, ""));
    if (!setting.isEmpty()) {
      return Optional.of(Path.of(setting).toAbsolutePath()).filter(ProcessRunner::isProgram);
    }
    List<Path> searched =
        Stream.concat(
                Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                    .filter(folder -> !folder.isEmpty())
                    .map(Path::of),
                folders.stream())
            .toList();
    return Stream.concat(versionedNames.stream(), Stream.of(name, name + ".exe"))
        .flatMap(
            candidate ->
                searched.stream().map(folder -> folder.resolve(candidate).toAbsolutePath()))
        .filter(ProcessRunner::isProgram)
        .findFirst();
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static Result runIn(Path folder, Invocation invocation) throws IOException {
    for (var input : invocation.inputs().entrySet()) {
      Files.write(folder.resolve(input.getKey()), input.getValue().toArray());
    }
    Path diagnostics = folder.resolve(DIAGNOSTICS);
    var builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(invocation.program().toString()), invocation.arguments().stream())
                    .toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(diagnostics.toFile());
    // The tool's own temporary files go with the folder, and no unseen setting changes its result.
    builder.environment().put("TMPDIR", folder.toString());
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"));
    Process process = builder.start();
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
