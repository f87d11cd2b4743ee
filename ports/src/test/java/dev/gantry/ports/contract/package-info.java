/** The tests that every device runtime passes, for its author to extend. */
@NullMarked
package dev.gantry.ports.contract;

import org.jspecify.annotations.NullMarked;
