/** Programs that use Gantry's API. */
@NullMarked
package dev.gantry.examples;

import org.jspecify.annotations.NullMarked;
