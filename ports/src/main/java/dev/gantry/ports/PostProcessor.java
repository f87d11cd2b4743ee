package dev.gantry.ports;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import java.util.List;

/** Turns generated binaries into the one binary that a device loads. */
public non-sealed interface PostProcessor extends Step {
  /**
   * Links one or more binaries into one, or fails with a typed error. By default it passes one
   * through and refuses several.
   */
  default Image process(List<Image> binaries, BuildContext context) {
    Image only = single(binaries, "link their sources or bitcode instead");
    return only.convertedTo(produces(), only.content());
  }

  /** Returns the only binary of a list, or else throws an error that ends with a remedy. */
  static Image single(List<Image> binaries, String remedy) {
    if (atLeastOne(binaries).size() > 1) {
      throw ErrorCode.LINK_FAILED.error(
          "exactly one binary is needed here, but got "
              + binaries.size()
              + " ("
              + Image.names(binaries)
              + "); "
              + remedy);
    }
    return binaries.getFirst();
  }

  /** Returns a list of binaries, unless it is empty. */
  static List<Image> atLeastOne(List<Image> binaries) {
    if (binaries.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("there is no binary to process");
    }
    return binaries;
  }
}
