/**
 * Host modules: C, LLVM IR, MLIR or object files, loaded into this process and called as plain
 * functions. Start at {@code Gantry.load}. Unlike a kernel, such code is not checked, and can do
 * whatever native code can.
 */
@NullMarked
package dev.gantry.jit;

import org.jspecify.annotations.NullMarked;
