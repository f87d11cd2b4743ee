package dev.gantry.cuda;

import java.util.OptionalLong;

/**
 * What an integrator has supplied, as the driver's handles.
 *
 * @param context the context to work in, in place of each device's primary one
 * @param stream the stream for all work, in place of Gantry's own
 */
record Integration(OptionalLong context, OptionalLong stream) {}
