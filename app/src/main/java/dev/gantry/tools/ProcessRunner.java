package dev.gantry.tools;

import dev.gantry.domain.Bytes;
import dev.gantry.ports.ToolRunner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a tool as a child process. */
public final class ProcessRunner implements ToolRunner {
  @Override
  public Result run(Invocation invocation) {
    try (var folder = new TemporaryFolder()) {
      return runIn(folder.path(), invocation);
    } catch (IOException e) {
      throw RunningTool.cannotRun(invocation.program(), e);
    }
  }

  @Override
  public Filter start(Path program, List<String> arguments, Path folder) {
    return new RunningTool(command(program, arguments, folder));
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
    ProcessBuilder command =
        command(invocation.program(), invocation.arguments(), folder).redirectErrorStream(true);
    // The tool's own temporary files go with the folder.
    command.environment().put("TMPDIR", folder.toString());
    Result ended = new RunningTool(command).finish(Bytes.EMPTY, invocation.timeLimit());
    Map<String, Bytes> outputs = new HashMap<>();
    for (String name : invocation.outputs()) {
      if (Files.exists(folder.resolve(name))) {
        outputs.put(name, Bytes.read(folder.resolve(name)));
      }
    }
    return new Result(ended.exitStatus(), ended.diagnostics(), outputs);
  }

  private static ProcessBuilder command(Path program, List<String> arguments, Path folder) {
    return new ProcessBuilder(
            Stream.concat(Stream.of(program.toString()), arguments.stream()).toList())
        .directory(folder.toFile());
  }
}
