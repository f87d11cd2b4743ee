/**
 * The part of the Maven build that compiles the builtin library. Nothing here runs in a user's
 * program.
 */
@NullMarked
package dev.gantry.llvm.build;

import org.jspecify.annotations.NullMarked;
