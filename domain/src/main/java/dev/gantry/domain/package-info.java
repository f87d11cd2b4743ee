/**
 * The immutable values that flow through Gantry: sources and images, kernel signatures, ranges,
 * options and errors.
 */
@NullMarked
package dev.gantry.domain;

import org.jspecify.annotations.NullMarked;
