/**
 * Runs the steps that use LLVM in another process, which stays warm between builds. LLVM aborts on
 * some inputs, and only the worker ends with it.
 */
@NullMarked
package dev.gantry.llvm.worker;

import org.jspecify.annotations.NullMarked;
