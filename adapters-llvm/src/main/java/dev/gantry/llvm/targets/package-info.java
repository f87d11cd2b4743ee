/** What LLVM knows about targets and about this machine, asked of its programs and of a worker. */
@NullMarked
package dev.gantry.llvm.targets;

import org.jspecify.annotations.NullMarked;
