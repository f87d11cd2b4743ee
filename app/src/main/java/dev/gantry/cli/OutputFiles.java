package dev.gantry.cli;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Checks the files that a command will write, before it does any work. */
final class OutputFiles {
  private final List<Path> inputs;
  private final List<Path> outputs = new ArrayList<>();

  OutputFiles(List<Path> inputs) {
    this.inputs = inputs;
  }

  /** Returns the path, unless it is an input, another output, or cannot be written. */
  Path claim(Path file) {
    if (inputs.stream().anyMatch(input -> isSame(input, file))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "this would overwrite the input " + file + "; choose another name");
    }
    if (outputs.stream().anyMatch(earlier -> isSame(earlier, file))) {
      throw ErrorCode.INVALID_ARGUMENT.error(file + " is named as an output twice");
    }
    try {
      new AtomicFile(file).close();
    } catch (IOException e) {
      throw GantryException.ofFile("write", file, e);
    }
    outputs.add(file);
    return file;
  }

  static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException notThereYet) {
      return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }
  }
}
