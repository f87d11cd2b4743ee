package dev.gantry.metal;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;

/**
 * An {@code MTLComputePipelineState}, and its limits.
 *
 * @param localBytes the size of the local arrays that its function declares
 */
record ComputePipeline(long state, long maxGroupSize, long localBytes) {
  /** Must be called in a pool. The caller is to release the state. */
  static ComputePipeline retain(ObjectiveC objc, long state) {
    return new ComputePipeline(
        objc.send(state, "retain"),
        objc.send(state, "maxTotalThreadsPerThreadgroup"),
        objc.send(state, "staticThreadgroupMemoryLength"));
  }

  /** Metal would end the process, or skip the dispatch. */
  void requireRoom(
      KernelSignature kernel, Size local, long dynamicLocalBytes, DeviceProperties device) {
    if (local.volume() > maxGroupSize) {
      throw kernel.refuse(
          "the local size "
              + local
              + " is over the limit of "
              + maxGroupSize
              + " work-items that its registers allow on this device");
    }
    if (localBytes + dynamicLocalBytes > device.localMemoryBytes()) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel.name()
              + "' needs "
              + (localBytes + dynamicLocalBytes)
              + " bytes of local memory, and this device has "
              + device.localMemoryBytes());
    }
  }
}
