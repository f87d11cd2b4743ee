/**
 * The LLVM back end. {@link dev.gantry.llvm.LlvmModule} is its only public API; the packages below
 * it are internal.
 */
@NullMarked
package dev.gantry.llvm;

import org.jspecify.annotations.NullMarked;
