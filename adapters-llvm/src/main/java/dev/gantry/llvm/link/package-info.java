/**
 * The two links of a build: portable IR into one program, and object code into a shared library.
 */
@NullMarked
package dev.gantry.llvm.link;

import org.jspecify.annotations.NullMarked;
