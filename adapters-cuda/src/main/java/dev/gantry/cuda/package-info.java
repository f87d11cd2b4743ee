/**
 * The CUDA back end: runs kernels through NVIDIA's driver, turns PTX into cubins with NVIDIA's
 * tools where they are installed, and reads both.
 */
@NullMarked
package dev.gantry.cuda;

import org.jspecify.annotations.NullMarked;
