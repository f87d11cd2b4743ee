package dev.gantry.metal;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import dev.gantry.ports.KernelLimits;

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
    KernelLimits.requireGroupSize(kernel, local, maxGroupSize);
    KernelLimits.requireLocalMemory(kernel.name(), localBytes + dynamicLocalBytes, device);
  }
}
