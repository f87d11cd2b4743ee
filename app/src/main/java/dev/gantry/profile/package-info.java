/** Measures where the time goes, by kernel and by native function. */
@NullMarked
package dev.gantry.profile;

import org.jspecify.annotations.NullMarked;
