package dev.gantry.survival;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JVM with this one's class path, whose temporary files and output are in a given folder. */
record ForkedJvm(Process process, Path log) {
  static ForkedJvm start(Path folder, Map<String, Path> environment, String... arguments)
      throws IOException {
    Path log = Files.createTempFile(folder, "jvm", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + Files.createDirectories(temporaryFiles(folder)),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    environment.forEach((name, path) -> builder.environment().put(name, path.toString()));
    return new ForkedJvm(builder.start(), log);
  }

  static Path temporaryFiles(Path folder) {
    return folder.resolve("tmp");
  }

  /** Waits for it to succeed, and returns what it printed. */
  String output() throws IOException, InterruptedException {
    try {
      int status = process.waitFor();
      String printed = Files.readString(log).strip();
      assertThat(status).as(printed).isZero();
      return printed;
    } finally {
      process.destroyForcibly();
    }
  }
}
