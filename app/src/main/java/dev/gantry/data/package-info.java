/** Buffers as text and as {@code .npy} and {@code .bin} files, for the command line. Internal. */
@NullMarked
package dev.gantry.data;

import org.jspecify.annotations.NullMarked;
