/**
 * A kernel's {@code printf}: its formats, and the buffer in which the compiled code leaves its
 * arguments for the host to format.
 */
@NullMarked
package dev.gantry.domain.print;

import org.jspecify.annotations.NullMarked;
