/**
 * Loads finished object files into this process with LLVM's ORC. It calls LLVM's C API directly,
 * since JavaCPP's settings are global to a JVM, and this one is the user's.
 */
@NullMarked
package dev.gantry.llvm.jit;

import org.jspecify.annotations.NullMarked;
