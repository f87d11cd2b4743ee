/** The few file operations that the application and its adapters both need. */
@NullMarked
package dev.gantry.domain.files;

import org.jspecify.annotations.NullMarked;
