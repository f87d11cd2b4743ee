/**
 * The Guice module that a back end extends. This is the only package of the ports that knows Guice.
 */
@NullMarked
package dev.gantry.ports.plugin;

import org.jspecify.annotations.NullMarked;
