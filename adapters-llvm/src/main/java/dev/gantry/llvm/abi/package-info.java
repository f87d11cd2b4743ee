/**
 * The contract between the CPU device and the code that is generated for it. Nothing here loads
 * LLVM. A kernel's entry point is {@code int entry(launch, scratch, firstGroup, endGroup)}. It runs
 * a run of work-groups on the calling thread, and keeps no state of its own, so any number of
 * launches and threads can share it.
 */
@NullMarked
package dev.gantry.llvm.abi;

import org.jspecify.annotations.NullMarked;
