package dev.gantry.domain.process;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.files.CodeOrigin;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** The parts of the command that starts a JVM for a compiler that may crash. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Returns this JVM's own {@code java}. */
  public static Path program() {
    return Path.of(
        System.getProperty("java.home"),
        "bin",
        OperatingSystem.WINDOWS.isCurrent() ? "java.exe" : "java");
  }

  /** Returns the options of a JVM that starts quickly, and leaves no files when it crashes. */
  public static List<String> options(List<Path> classPath) {
    return List.of(
        "--enable-native-access=ALL-UNNAMED",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-XX:+SuppressFatalErrorMessage",
        "-XX:-CreateCoredumpOnCrash",
        "-cp",
        classPath.stream().map(Path::toString).distinct().collect(joining(File.pathSeparator)));
  }

  /** Returns a class's entry for that class path, which cannot be a jar within a jar. */
  public static Path entryOf(Class<?> type) {
    return CodeOrigin.of(type)
        .orElseThrow(
            () ->
                ErrorCode.TOOL_UNAVAILABLE.error(
                    "a compiler's process needs Gantry's jars as plain files, and "
                        + type.getName()
                        + " is in a nested one; unpack it"));
  }
}
