/**
 * The CPU device: loads compiled kernels as shared libraries, and runs their work-groups on a pool
 * of threads. It does not load LLVM.
 */
@NullMarked
package dev.gantry.llvm.cpu;

import org.jspecify.annotations.NullMarked;
