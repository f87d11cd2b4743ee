/**
 * What the lowerings of all targets share: running and reporting their stages, and the entry points
 * for OpenMP.
 */
@NullMarked
package dev.gantry.llvm.stages;

import org.jspecify.annotations.NullMarked;
