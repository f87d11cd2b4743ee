/**
 * Lowers a kernel from portable IR to an entry point for the CPU device. {@link
 * dev.gantry.llvm.lower.KernelLowering} lists the stages.
 */
@NullMarked
package dev.gantry.llvm.lower;

import org.jspecify.annotations.NullMarked;
