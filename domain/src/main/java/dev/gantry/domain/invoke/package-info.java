/**
 * The few ways of calling native code and composing method handles that the application and its
 * adapters both need.
 */
@NullMarked
package dev.gantry.domain.invoke;

import org.jspecify.annotations.NullMarked;
