/**
 * Gantry's public API. Start at {@link dev.gantry.Gantry}. Everything here can be used from any
 * thread, and every failure is a {@link dev.gantry.domain.GantryException}.
 */
@NullMarked
package dev.gantry;

import org.jspecify.annotations.NullMarked;
