/** Where compiled code is kept: in memory, and on disk between runs. Internal. */
@NullMarked
package dev.gantry.cache;

import org.jspecify.annotations.NullMarked;
