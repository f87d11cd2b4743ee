package dev.gantry.ports;

import dev.gantry.domain.Image;
import dev.gantry.domain.Inspection;
import java.util.Optional;

/** Reads what a kind of image says about its kernels, beyond what Gantry itself embeds. */
public interface Inspector {
  /**
   * Returns nothing for an image that it does not understand. Of several answers, the one with the
   * most signatures is taken.
   */
  Optional<Inspection> inspect(Image image, BuildContext context);
}
