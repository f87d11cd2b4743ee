/** Finds LLVM's programs and libraries in bytedeco's jar, and unpacks those that are used. */
@NullMarked
package dev.gantry.llvm.toolchain;

import org.jspecify.annotations.NullMarked;
