/**
 * What the devices that run kernels as compute shaders share: turning a launch into dispatches, as
 * {@link dev.gantry.domain.shader.ShaderAbi} lays down.
 */
@NullMarked
package dev.gantry.ports.shader;

import org.jspecify.annotations.NullMarked;
