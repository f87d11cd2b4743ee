/**
 * A thin typed layer over LLVM's C API, and the only package that holds native handles. A {@link
 * dev.gantry.llvm.ir.Context} owns everything that is made in it, and belongs to one thread.
 */
@NullMarked
package dev.gantry.llvm.ir;

import org.jspecify.annotations.NullMarked;
