/**
 * The contract between a kernel that is compiled to a compute shader and the Vulkan or Metal device
 * that runs it. {@link dev.gantry.domain.shader.ShaderAbi} describes it.
 */
@NullMarked
package dev.gantry.domain.shader;

import org.jspecify.annotations.NullMarked;
