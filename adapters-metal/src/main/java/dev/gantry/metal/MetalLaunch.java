package dev.gantry.metal;

import dev.gantry.ports.DeviceLaunch;

/** A launch that a {@link MetalQueue} can run. */
interface MetalLaunch extends DeviceLaunch {
  String kernel();

  /** Returns how much zeroed memory each run needs for itself, in multiples of 128 bytes. */
  default long scratchBytes() {
    return 0;
  }

  /** Gives its dispatches to an {@code MTLComputeCommandEncoder}. */
  void encode(long encoder, MetalMemory scratch);

  /** Throws the failure that a finished run has recorded, if it has one. */
  default void check(MetalMemory scratch) {}
}
