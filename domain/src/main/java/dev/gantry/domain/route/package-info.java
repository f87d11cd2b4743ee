/** Plans the steps from an input to a wanted format, from the kinds that the steps declare. */
@NullMarked
package dev.gantry.domain.route;

import org.jspecify.annotations.NullMarked;
