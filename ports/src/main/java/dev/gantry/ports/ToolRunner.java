package dev.gantry.ports;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs an external program, without a shell, in a private folder that is removed afterwards. It is
 * stopped at the time limit, or when the calling thread is interrupted.
 */
public interface ToolRunner {
  /**
   * One run of a program.
   *
   * @param inputs files to create in the program's working folder, by name
   * @param outputs the names of the files to collect from there
   */
  record Invocation(
      Path program,
      List<String> arguments,
      Map<String, Bytes> inputs,
      Set<String> outputs,
      Duration timeLimit) {}

  /**
   * How a run ended.
   *
   * @param diagnostics what the program printed
   * @param outputs those of the requested files that it wrote
   */
  record Result(int exitStatus, String diagnostics, Map<String, Bytes> outputs) {
    public Bytes output(String name) {
      Bytes output = outputs.get(name);
      if (output == null) {
        throw ErrorCode.TOOL_UNAVAILABLE.error(
            "the tool did not write " + name + "\n" + diagnostics);
      }
      return output;
    }
  }

  /** A program that has started, reads all of its standard input, and writes to standard output. */
  interface Filter extends AutoCloseable {
    /** The name under which a result has the standard output. */
    String OUTPUT = "-";

    /** Whether it is still there to take its input. */
    boolean isWaiting();

    /** Gives it the input, and waits for its end. */
    Result finish(Bytes input, Duration timeLimit);

    /** Ends it, if it has not ended. */
    @Override
    void close();
  }

  Result run(Invocation invocation);

  /** Starts a program that needs no temporary files, in a folder that it only reads. */
  Filter start(Path program, List<String> arguments, Path folder);

  /**
   * Finds an installed program: where the setting {@code GANTRY_NAME} says, or else under one of
   * its names on the {@code PATH} or in one of some folders.
   */
  Optional<Path> find(String name, List<String> versionedNames, List<Path> folders);

  /** Returns text that changes when a program is installed, replaced or removed. */
  static String versionOf(Optional<Path> program) {
    return program
        .map(Path::toFile)
        .map(file -> file + " " + file.length() + " " + file.lastModified())
        .orElse("absent");
  }
}
