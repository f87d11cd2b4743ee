package dev.gantry.pipeline;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.binary.Bundle;
import java.util.List;
import java.util.function.Function;

/** Turns a user's sources into the images that enter a build. */
public final class Inputs {
  private Inputs() {}

  /** A bundle stands for the image in it that fits best. */
  public static List<Image> toImages(
      List<Source> sources, String destination, Function<Bundle.Entry, Fit> fit) {
    if (sources.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a build needs at least one source");
    }
    return sources.stream()
        .map(
            source ->
                source.kind().equals(ImageKind.BUNDLE)
                    ? Bundle.read(source)
                        .bestFor(source.name(), destination, fit)
                        .toSource(source.name())
                    : source)
        .map(Binaries::toImage)
        .toList();
  }
}
