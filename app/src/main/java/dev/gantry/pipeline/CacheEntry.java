package dev.gantry.pipeline;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A step's result, with what it reported and the state of the files that it depends on. */
record CacheEntry(
    Image image, List<String> warnings, List<String> log, List<Dependency> dependencies) {
  /** Names the layout of an entry. Entries of another layout are rebuilt. */
  private static final String FORMAT = "gantry cache entry 2";

  /** A file and the digest of its content, which is empty if it cannot be read. */
  record Dependency(String path, String digest) {
    static Dependency of(Path file) {
      try {
        return new Dependency(
            file.toString(), Files.isRegularFile(file) ? Bytes.read(file).digest() : "");
      } catch (IOException e) {
        return new Dependency(file.toString(), "");
      }
    }
  }

  static Optional<CacheEntry> decode(Bytes encoded) {
    var in = new Decoder(encoded);
    try {
      return in.text().equals(FORMAT)
          ? Optional.of(
              new CacheEntry(
                  in.image(),
                  in.list(Decoder::text),
                  in.list(Decoder::text),
                  in.list(_ -> new Dependency(in.text(), in.text()))))
          : Optional.empty();
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  Bytes encode() {
    return new Encoder()
        .text(FORMAT)
        .image(image)
        .list(warnings, Encoder::text)
        .list(log, Encoder::text)
        .list(dependencies, (out, file) -> out.text(file.path()).text(file.digest()))
        .toBytes();
  }

  boolean isCurrent() {
    return dependencies.stream().allMatch(file -> file.equals(Dependency.of(Path.of(file.path()))));
  }
}
