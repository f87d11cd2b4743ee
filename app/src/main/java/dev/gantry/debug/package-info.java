/** The debug mode, which logs every call to a device of any back end. */
@NullMarked
package dev.gantry.debug;

import org.jspecify.annotations.NullMarked;
