/** Transforms of portable IR that do not depend on a target. */
@NullMarked
package dev.gantry.llvm.transform;

import org.jspecify.annotations.NullMarked;
