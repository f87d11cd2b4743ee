/**
 * Where compilers run: on threads with deep stacks, or in child processes that cannot take the
 * machine's memory or outlive this JVM.
 */
@NullMarked
package dev.gantry.domain.process;

import org.jspecify.annotations.NullMarked;
