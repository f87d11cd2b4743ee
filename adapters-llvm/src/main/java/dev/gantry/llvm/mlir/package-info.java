/**
 * Lowers MLIR to LLVM IR, with the {@code mlir-opt} and {@code mlir-translate} that the user has
 * installed.
 */
@NullMarked
package dev.gantry.llvm.mlir;

import org.jspecify.annotations.NullMarked;
