package dev.gantry.pipeline;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.domain.files.FileState;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.Optional;

/** A step's result, with what it reported and the state of the files that it depends on. */
record CacheEntry(
    Image image, List<String> warnings, List<String> log, List<FileState> dependencies) {
  /** Names the layout of an entry. Entries of another layout are rebuilt. */
  private static final String FORMAT = "gantry cache entry 2";

  static Optional<CacheEntry> decode(Bytes encoded) {
    var in = new Decoder(encoded);
    try {
      return in.text().equals(FORMAT)
          ? Optional.of(
              new CacheEntry(
                  in.image(),
                  in.list(Decoder::text),
                  in.list(Decoder::text),
                  in.list(_ -> new FileState(in.text(), in.text()))))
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
    return dependencies.stream().allMatch(FileState::isCurrent);
  }
}
