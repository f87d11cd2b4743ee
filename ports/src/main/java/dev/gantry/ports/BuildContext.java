package dev.gantry.ports;

import dev.gantry.domain.BuildRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/** What a step is asked to do, and where it reports what it did. */
public interface BuildContext {
  /** Returns a context that drops every report, for work outside a build and for tests. */
  static BuildContext silent(BuildRequest request) {
    return () -> request;
  }

  BuildRequest request();

  /** Adds a compiler warning, which the command line shows. */
  default void warn(String message) {}

  /** Adds a line to the build log, such as how a kernel was vectorised. */
  default void log(String line) {}

  /** Records how long a stage within the step took. */
  default void time(String stage, Duration elapsed) {}

  /** Saves the IR after a stage. The text is asked for only when the user wants dumps. */
  default void dump(String stage, Supplier<String> text) {}

  /** States that the result changes if this file is edited, created or removed. */
  default void dependsOn(Path file) {}

  /** States that the result depends on something that cannot be tracked, such as the time. */
  default void doNotCache() {}
}
