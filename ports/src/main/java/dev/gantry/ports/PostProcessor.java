package dev.gantry.ports;

import dev.gantry.domain.Image;
import java.util.List;

/** Turns generated binaries into the one binary that a device loads. */
public non-sealed interface PostProcessor extends Step {
  /** Links one or more binaries into one, or fails with a typed error. */
  Image process(List<Image> binaries, BuildContext context);
}
