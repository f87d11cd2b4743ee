package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.process.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JVM with this one's class path, which works in a given folder and leaves its files there. */
public record ForkedJvm(Process process, Path log) {
  public static ForkedJvm start(Path folder, Map<String, ?> environment, String... arguments)
      throws IOException {
    Path log = Files.createTempFile(folder, "jvm", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                ChildJvm.program().toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + Files.createDirectories(temporaryFiles(folder)),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    environment.forEach((name, value) -> builder.environment().put(name, value.toString()));
    return new ForkedJvm(builder.start(), log);
  }

  public static Path temporaryFiles(Path folder) {
    return folder.resolve("tmp");
  }

  /** Waits for it to succeed, and returns what it printed. */
  public String output() throws IOException, InterruptedException {
    try {
      assertThat(process.waitFor(Duration.ofMinutes(10))).as("it ends in time").isTrue();
      String printed = Files.readString(log).strip();
      assertThat(process.exitValue()).as(printed).isZero();
      return printed;
    } finally {
      process.destroyForcibly();
    }
  }
}
