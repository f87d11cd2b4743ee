/**
 * The text that is generated around code that is built ahead of time: C headers, and small modules
 * of IR for data and for OpenMP. Internal.
 */
@NullMarked
package dev.gantry.aot;

import org.jspecify.annotations.NullMarked;
