package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.ports.ToolRunner;
import dev.gantry.tools.ProcessRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the other programs that tests compare Gantry with. */
public final class Tools {
  private static final ProcessRunner RUNNER = new ProcessRunner();

  private Tools() {}

  /** Skips the test if something that {@code .ci/run} installs is missing, or in CI fails it. */
  public static void require(String what, boolean present) {
    if (System.getenv("CI") != null) {
      assertThat(present).as(what + " is installed").isTrue();
    }
    assumeTrue(present, what + " is not installed");
  }

  public static Path require(String program) {
    Optional<Path> found = RUNNER.find(program, List.of(), List.of());
    require(program, found.isPresent());
    return found.orElseThrow();
  }

  /** Runs a program that must succeed, and returns what it printed. */
  public static String run(Object program, Object... arguments) {
    ToolRunner.Result result =
        RUNNER.run(
            new ToolRunner.Invocation(
                program instanceof Path file ? file : require(program.toString()),
                Stream.of(arguments).map(Object::toString).toList(),
                Map.of(),
                Set.of(),
                Duration.ofMinutes(1)));
    assertThat(result.exitStatus()).as(result.diagnostics()).isZero();
    return result.diagnostics().strip();
  }

  /** Runs an action with a tool's setting pointed at a file. */
  public static void with(String tool, Path program, Runnable action) {
    System.setProperty("gantry.tool." + tool, program.toString());
    try {
      action.run();
    } finally {
      System.clearProperty("gantry.tool." + tool);
    }
  }
}
