package dev.gantry.ports;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ImageKind;
import java.util.Set;

/**
 * A back end's own transform of a program, which runs after linking and before any optimisation.
 */
public non-sealed interface BitcodePass extends Step {
  Bytes apply(Bytes bitcode, BuildContext context);

  @Override
  default Set<ImageKind> accepts() {
    return Set.of(ImageKind.LINKED_BITCODE);
  }

  @Override
  default ImageKind produces() {
    return ImageKind.LINKED_BITCODE;
  }
}
