/**
 * How a device calls a kernel that was compiled for a CPU target, of any architecture. The object
 * exports {@code int32 entry(launch, scratch, int64 firstGroup, int64 endGroup)}, which runs some
 * work-groups on the calling thread and keeps no state, so launches and threads can share it.
 */
@NullMarked
package dev.gantry.ports.entry;

import org.jspecify.annotations.NullMarked;
