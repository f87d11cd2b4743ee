package dev.gantry.ports;

import dev.gantry.domain.Image;
import java.util.List;

/**
 * Merges images before code is generated from them. The result lists its kernels, and the symbols
 * that are still undefined.
 */
public non-sealed interface Linker extends Step {
  /** Links one or more images. A symbol defined twice is an error that names both files. */
  Image link(List<Image> inputs, BuildContext context);
}
