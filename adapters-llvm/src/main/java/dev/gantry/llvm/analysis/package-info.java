/**
 * Facts about a function's IR. An analysis changes nothing, and is stale once the function changes.
 */
@NullMarked
package dev.gantry.llvm.analysis;

import org.jspecify.annotations.NullMarked;
