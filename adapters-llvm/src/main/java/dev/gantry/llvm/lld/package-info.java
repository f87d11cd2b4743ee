/**
 * Links object files with the lld of bytedeco's jar: into a shared library, or an AMDGPU code
 * object.
 */
@NullMarked
package dev.gantry.llvm.lld;

import org.jspecify.annotations.NullMarked;
