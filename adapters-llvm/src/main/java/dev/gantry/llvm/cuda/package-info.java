/**
 * Turns the IR that clang makes of CUDA C into portable IR, with the kernels' names and signatures
 * that the source has.
 */
@NullMarked
package dev.gantry.llvm.cuda;

import org.jspecify.annotations.NullMarked;
