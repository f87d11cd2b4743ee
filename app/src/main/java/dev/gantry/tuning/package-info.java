/**
 * Tunings: the settings that a kernel ran fastest with, what they were checked for, and the folder
 * that keeps them.
 */
@NullMarked
package dev.gantry.tuning;

import org.jspecify.annotations.NullMarked;
