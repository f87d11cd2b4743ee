/** Runs the steps of a build along a planned route, and caches what each makes. Internal. */
@NullMarked
package dev.gantry.pipeline;

import org.jspecify.annotations.NullMarked;
