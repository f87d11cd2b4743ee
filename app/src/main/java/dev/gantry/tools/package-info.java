/** Runs external programs for the steps of a build. Internal. */
@NullMarked
package dev.gantry.tools;

import org.jspecify.annotations.NullMarked;
