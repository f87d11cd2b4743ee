/** Lowers linked programs for NVPTX, AMDGPU and OpenCL SPIR-V. */
@NullMarked
package dev.gantry.llvm.gpu;

import org.jspecify.annotations.NullMarked;
