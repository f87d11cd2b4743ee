/**
 * The device {@code wasm}: Gantry compiles kernels to wasm32 objects, lld links them, and Chicory
 * runs the module in the JVM. A kernel can reach nothing but copies of its own arguments.
 */
@NullMarked
package com.example.wasm;

import org.jspecify.annotations.NullMarked;
