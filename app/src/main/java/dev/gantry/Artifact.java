package dev.gantry;

import dev.gantry.aot.CHeader;
import dev.gantry.aot.DataModules;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.Source;
import dev.gantry.domain.files.AtomicFile;
import java.nio.file.Path;

/** The result of a build ahead of time. */
public record Artifact(Image image, BuildReport report) {
  public Bytes content() {
    return image.content();
  }

  /** Returns it as an input, to link it further or to load it on a device. */
  public Source toSource() {
    return new Source(image.name(), image.kind().asInput(), image.content(), "");
  }

  /** Writes it to a file, whole or not at all. */
  public void writeTo(Path file) {
    AtomicFile.writeOutput(file, content());
  }

  /** Returns a C header that declares its kernels, functions and variables, for a CPU target. */
  public String cHeader() {
    return CHeader.of(image);
  }

  /**
   * Returns an input that defines {@code const uint8_t SYMBOL[]} as some data followed by a zero,
   * and {@code const int64_t SYMBOL_size} as its length.
   */
  public static Source data(String symbol, Bytes content) {
    return DataModules.named(symbol, content);
  }
}
