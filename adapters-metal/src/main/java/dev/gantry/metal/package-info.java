/**
 * The Metal back end: turns SPIR-V into Metal's shading language on any system, and on a Mac runs
 * that through the Objective-C runtime.
 */
@NullMarked
package dev.gantry.metal;

import org.jspecify.annotations.NullMarked;
