/**
 * Lets work-items exchange values: CUDA's warps, and OpenCL's sub-groups and work-group functions.
 * A GPU's own instructions serve where there are some, and local memory and barriers elsewhere.
 */
@NullMarked
package dev.gantry.llvm.group;

import org.jspecify.annotations.NullMarked;
