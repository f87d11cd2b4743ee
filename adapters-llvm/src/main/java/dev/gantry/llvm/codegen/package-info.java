/**
 * Generates code from a linked program, for any of LLVM's targets and in any of its output forms.
 */
@NullMarked
package dev.gantry.llvm.codegen;

import org.jspecify.annotations.NullMarked;
