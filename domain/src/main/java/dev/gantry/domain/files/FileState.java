package dev.gantry.domain.files;

import dev.gantry.domain.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file and the digest of its content, which is empty if it cannot be read. */
public record FileState(String path, String digest) {
  public static FileState of(Path file) {
    try {
      return new FileState(
          file.toString(), Files.isRegularFile(file) ? Bytes.read(file).digest() : "");
    } catch (IOException e) {
      return new FileState(file.toString(), "");
    }
  }

  public boolean isCurrent() {
    return equals(of(Path.of(path)));
  }
}
