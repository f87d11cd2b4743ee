/**
 * What the CPU device and its code generator agree on, beyond the entry point that the ports
 * describe. Nothing here loads LLVM.
 */
@NullMarked
package dev.gantry.llvm.abi;

import org.jspecify.annotations.NullMarked;
