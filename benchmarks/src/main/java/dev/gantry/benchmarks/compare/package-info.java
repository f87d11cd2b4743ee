/**
 * The benchmark of {@code benchmarks/compare}: Gantry's CPU device beside the OpenCL drivers, with
 * checked results, and the times of copies, replay, linking and commands.
 */
@NullMarked
package dev.gantry.benchmarks.compare;

import org.jspecify.annotations.NullMarked;
