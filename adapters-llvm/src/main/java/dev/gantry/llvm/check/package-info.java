/**
 * Bounds checks, as a pass on portable IR. It puts a marker call before each access, which a
 * device's lowering turns into a comparison.
 */
@NullMarked
package dev.gantry.llvm.check;

import org.jspecify.annotations.NullMarked;
