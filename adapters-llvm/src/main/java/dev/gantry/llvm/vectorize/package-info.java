/**
 * The whole-function vectoriser. It takes the code of one work-item, without barriers, and emits
 * code that runs a {@link dev.gantry.llvm.vectorize.Gang} of them at once.
 */
@NullMarked
package dev.gantry.llvm.vectorize;

import org.jspecify.annotations.NullMarked;
