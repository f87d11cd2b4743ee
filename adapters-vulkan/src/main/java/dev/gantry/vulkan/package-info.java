/**
 * The Vulkan device, through LWJGL. It runs kernels that follow {@link
 * dev.gantry.domain.shader.ShaderAbi}, and compute shaders made elsewhere.
 */
@NullMarked
package dev.gantry.vulkan;

import org.jspecify.annotations.NullMarked;
