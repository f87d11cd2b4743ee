package dev.gantry.ports;

import dev.gantry.domain.Image;

/** Compiles one source file. */
public non-sealed interface FrontEnd extends Step {
  Image compile(Image source, BuildContext context);
}
