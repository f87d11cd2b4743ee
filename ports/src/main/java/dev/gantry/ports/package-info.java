/**
 * The interfaces between Gantry and its back ends. A build is a chain of {@link
 * dev.gantry.ports.Step}s, each a function from images to an image. A {@link
 * dev.gantry.ports.DeviceRuntime} loads the last image and runs its kernels. Arguments, ranges and
 * lifetimes are validated once, above these interfaces, so an adapter reports only what a caller
 * cannot foresee. Every implementation must be safe to call from several threads.
 */
@NullMarked
package dev.gantry.ports;

import org.jspecify.annotations.NullMarked;
