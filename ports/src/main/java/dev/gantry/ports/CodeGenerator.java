package dev.gantry.ports;

import dev.gantry.domain.Image;

/** Lowers a linked program, or the variant of it that the request names, to a target's code. */
public non-sealed interface CodeGenerator extends Step {
  Image generate(Image program, BuildContext context);
}
