/** Compiles source to portable IR, with the clang of bytedeco's jar. */
@NullMarked
package dev.gantry.llvm.frontend;

import org.jspecify.annotations.NullMarked;
