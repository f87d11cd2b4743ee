/**
 * Finds back ends on the class path and in plugins, and keeps one that is broken from harming the
 * rest.
 */
@NullMarked
package dev.gantry.plugin;

import org.jspecify.annotations.NullMarked;
