/**
 * Lowers {@code printf} and program-scope variables in portable IR. Most targets get them as
 * buffers that Gantry supplies, and so need know nothing of either.
 */
@NullMarked
package dev.gantry.llvm.supply;

import org.jspecify.annotations.NullMarked;
