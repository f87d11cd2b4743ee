/**
 * A stand-in for NVIDIA's driver, which enforces the documented rules and interprets PTX, and the
 * tests that run the CUDA device on it through the real binding.
 */
@NullMarked
package dev.gantry.standin.cuda;

import org.jspecify.annotations.NullMarked;
