/**
 * Readers and writers of the binary formats that Gantry stores or looks into. A damaged file gives
 * a typed error, never a stray exception.
 */
@NullMarked
package dev.gantry.domain.binary;

import org.jspecify.annotations.NullMarked;
