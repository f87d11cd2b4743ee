package dev.gantry.metal;

import dev.gantry.domain.Size;
import dev.gantry.ports.Argument;
import java.util.List;

/** A launch of a kernel that was made elsewhere, which takes its buffers in numbered slots. */
record ForeignLaunch(
    MetalSession session,
    String kernel,
    ComputePipeline pipeline,
    List<Slot> slots,
    List<Argument> arguments,
    Size global,
    Size local)
    implements MetalLaunch {
  @Override
  public void run() {
    session.run(this);
  }

  @Override
  public void encode(long encoder, MetalMemory scratch) {
    ObjectiveC objc = session.objc();
    objc.send(encoder, "setComputePipelineState:", pipeline.state());
    for (int i = 0; i < slots.size(); i++) {
      long index = slots.get(i).index();
      switch (arguments.get(i)) {
        case Argument.Local size ->
            objc.send(
                encoder, "setThreadgroupMemoryLength:atIndex:", Slot.localBytesOf(size), index);
        case Argument.Memory(MetalMemory memory) when memory.byteSize() > 0 ->
            objc.send(
                encoder, "setBuffer:offset:atIndex:", memory.buffer(), memory.offset(), index);
        default -> objc.send(encoder, "setBuffer:offset:atIndex:", ObjectiveC.NIL, 0, index);
      }
    }
    objc.sendSizes(encoder, "dispatchThreads:threadsPerThreadgroup:", global, local);
  }
}
