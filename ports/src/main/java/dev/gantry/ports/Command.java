package dev.gantry.ports;

import dev.gantry.domain.Bytes;

/** Work for a {@link DeviceQueue}. All its memory is of one device, and none of it is empty. */
public sealed interface Command {
  /** Runs a kernel. */
  record Launch(DeviceLaunch launch) implements Command {}

  /** Copies between two pieces of memory that have one size and do not overlap. */
  record Copy(DeviceMemory source, DeviceMemory destination) implements Command {}

  /**
   * Repeats a pattern over memory. The pattern has 1, 2, 4 or 8 bytes, and the memory's size and
   * its offset in its allocation are multiples of that.
   */
  record Fill(DeviceMemory memory, Bytes pattern) implements Command {}

  /** Runs what {@link DeviceSession#record} made. */
  record Replay(DeviceRecording recording) implements Command {}
}
