/** The Vulkan device. */
@NullMarked
package dev.gantry.vulkan;

import org.jspecify.annotations.NullMarked;
