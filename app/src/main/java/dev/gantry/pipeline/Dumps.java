package dev.gantry.pipeline;

import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the stages of one compile as numbered files, in a new folder. A stage that changed nothing
 * is left out.
 */
final class Dumps {
  private final BuildRequest request;
  private @Nullable Path folder;
  private String previous = "";
  private int count;

  Dumps(BuildRequest request) {
    this.request = request;
  }

  synchronized void write(String stage, Supplier<String> source) {
    Optional<Path> root = request.options().dumpDirectory();
    String text = root.isPresent() ? source.get() : previous;
    if (text.equals(previous)) {
      return;
    }
    previous = text;
    try {
      if (folder == null) {
        Variant variant = request.variant();
        folder =
            Files.createTempDirectory(
                Files.createDirectories(root.orElseThrow()),
                fileName(variant == null ? "program" : variant.kernel()) + "-");
      }
      count++;
      Files.writeString(
          folder.resolve(
              String.format(
                  Locale.ROOT,
                  "%02d-%s.%s",
                  count,
                  fileName(stage),
                  stage.equals("assembly") ? "s" : "ll")),
          text);
    } catch (IOException e) {
      throw GantryException.ofFile("write to", root.orElseThrow(), e);
    }
  }

  private static String fileName(String text) {
    return text.substring(0, Math.min(text.length(), 100)).replaceAll("\\W", "-");
  }
}
