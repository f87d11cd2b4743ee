package dev.gantry.ports;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;

/** Refuses, in the same way on every device, a launch that the compiled kernel has no room for. */
public final class KernelLimits {
  private KernelLimits() {}

  /** Takes the most work-items of a group that the driver allows this kernel. */
  public static void requireGroupSize(KernelSignature kernel, Size local, long most) {
    if (local.volume() > most) {
      throw kernel.refuse(
          "the local size "
              + local
              + " is over the limit of "
              + most
              + " work-items that its registers allow on this device");
    }
  }

  /** Takes the bytes of the kernel's local arrays and its arguments together. */
  public static void requireLocalMemory(String kernel, long bytes, DeviceProperties device) {
    if (bytes > device.localMemoryBytes()) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "kernel '"
              + kernel
              + "' needs "
              + bytes
              + " bytes of local memory, and this device has "
              + device.localMemoryBytes());
    }
  }
}
