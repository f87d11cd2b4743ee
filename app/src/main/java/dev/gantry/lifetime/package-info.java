/** Keeps resources from being freed while they are in use. Internal. */
@NullMarked
package dev.gantry.lifetime;

import org.jspecify.annotations.NullMarked;
