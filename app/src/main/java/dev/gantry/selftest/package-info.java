/** Checks that a device gives right results, and measures it, through the public API. */
@NullMarked
package dev.gantry.selftest;

import org.jspecify.annotations.NullMarked;
