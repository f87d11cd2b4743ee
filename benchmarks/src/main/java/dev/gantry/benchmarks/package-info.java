/** Benchmarks of launches and of host modules. */
@NullMarked
package dev.gantry.benchmarks;

import org.jspecify.annotations.NullMarked;
