/** What the stand-ins for drivers share. */
@NullMarked
package dev.gantry.standin;

import org.jspecify.annotations.NullMarked;
