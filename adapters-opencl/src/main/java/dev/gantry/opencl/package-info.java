/** The OpenCL device. */
@NullMarked
package dev.gantry.opencl;

import org.jspecify.annotations.NullMarked;
