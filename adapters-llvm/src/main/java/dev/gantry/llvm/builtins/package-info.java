/**
 * What portable IR is, and the builtin functions that it may call: those of the library, and the
 * primitives that each target supplies.
 */
@NullMarked
package dev.gantry.llvm.builtins;

import org.jspecify.annotations.NullMarked;
