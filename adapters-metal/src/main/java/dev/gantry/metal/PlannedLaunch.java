package dev.gantry.metal;

import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.ports.shader.Dispatch;
import dev.gantry.ports.shader.ShaderLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A launch of one of Gantry's own kernels. Its scratch memory holds the status, and then each
 * dispatch's overflow.
 *
 * @param pipelines one for each dispatch
 * @param resident the buffers that the kernel reaches by address, of which Metal must be told
 */
record PlannedLaunch(
    MetalSession session,
    ShaderLaunch plan,
    List<ComputePipeline> pipelines,
    List<MetalMemory> resident)
    implements MetalLaunch {
  private static final long READ_AND_WRITE = 3;

  @Override
  public String kernel() {
    return plan.kernel().name();
  }

  @Override
  public void run() {
    session.run(this);
  }

  @Override
  public long scratchBytes() {
    return overflowOffset(pipelines.size());
  }

  @Override
  public void encode(long encoder, MetalMemory scratch) {
    ObjectiveC objc = session.objc();
    resident.forEach(
        memory -> objc.send(encoder, "useResource:usage:", memory.buffer(), READ_AND_WRITE));
    objc.send(encoder, "useResource:usage:", scratch.buffer(), READ_AND_WRITE);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment push = arena.allocate(ShaderAbi.PUSH_BYTES, Long.BYTES);
      for (int i = 0; i < pipelines.size(); i++) {
        Dispatch dispatch = plan.dispatches().get(i);
        MetalMemory overflow = scratch.slice(overflowOffset(i), plan.kernel().overflowBytes());
        plan.writeBlock(
            dispatch, push, overflow.segment(), overflow.gpuAddress(), scratch.gpuAddress());
        objc.send(encoder, "setComputePipelineState:", pipelines.get(i).state());
        objc.send(encoder, "setBytes:length:atIndex:", push.address(), push.byteSize(), 0);
        objc.sendSizes(
            encoder,
            "dispatchThreadgroups:threadsPerThreadgroup:",
            dispatch.groups(),
            dispatch.localSize());
      }
    }
  }

  @Override
  public void check(MetalMemory scratch) {
    plan.check(scratch.segment());
  }

  private long overflowOffset(int dispatch) {
    return aligned(ShaderStatus.BYTES) + dispatch * aligned(plan.kernel().overflowBytes());
  }

  private static long aligned(long size) {
    return Alignment.roundUp(size, ShaderAbi.ALIGNMENT);
  }
}
