/**
 * Translates portable IR to a GLSL compute shader, and that to SPIR-V, for Vulkan and Metal. Every
 * value becomes scalars, every pointer a 64-bit integer, and control flow nested ifs and loops.
 */
@NullMarked
package dev.gantry.llvm.shader;

import org.jspecify.annotations.NullMarked;
