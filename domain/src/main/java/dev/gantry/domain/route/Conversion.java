package dev.gantry.domain.route;

import dev.gantry.domain.ImageKind;
import java.util.Set;

/** Something that turns images of some kinds into an image of another. */
public interface Conversion {
  Set<ImageKind> accepts();

  ImageKind produces();
}
