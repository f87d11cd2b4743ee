/** The Metal device, and the post-processor that turns SPIR-V into MSL. */
@NullMarked
package dev.gantry.metal;

import org.jspecify.annotations.NullMarked;
