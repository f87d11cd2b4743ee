package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuLaunchKernel;
import static org.bytedeco.cuda.global.cudart.cuStreamSynchronize;

import dev.gantry.domain.Size;
import dev.gantry.ports.DeviceLaunch;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.IntSupplier;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/** The calls to the driver that run a kernel over a range. The driver copies the arguments. */
final class CudaLaunch implements DeviceLaunch {
  /** One call. It holds the memory of its parameters, which the garbage collector frees. */
  record Call(Size groups, Size local, MemorySegment memory, PointerPointer<Pointer> parameters) {
    Call(Size groups, Size local, MemorySegment memory) {
      this(groups, local, memory, new PointerPointer<>(new Address(memory)));
    }
  }

  private final CudaStream stream;
  private final String kernel;
  private final CudaFunction function;
  private final int localMemory;
  private final List<Call> calls;
  private final IntSupplier launchAndWait = this::launchAndWait;

  CudaLaunch(
      CudaStream stream, String kernel, CudaFunction function, int localMemory, List<Call> calls) {
    this.stream = stream;
    this.kernel = kernel;
    this.function = function;
    this.localMemory = localMemory;
    this.calls = calls;
  }

  @Override
  public void run() {
    check(stream.context().call(launchAndWait));
  }

  void submitTo(CudaStream queue) {
    check(queue.context().call(() -> launch(queue.handle())));
  }

  private void check(int result) {
    if (result != CUDA_SUCCESS) {
      stream.context().check("run kernel '" + kernel + "'", result);
    }
  }

  private int launchAndWait() {
    int launched = launch(stream.handle());
    int finished = cuStreamSynchronize(stream.handle());
    return launched != CUDA_SUCCESS ? launched : finished;
  }

  private int launch(CUstream_st on) {
    try {
      int result = CUDA_SUCCESS;
      for (int i = 0; i < calls.size() && result == CUDA_SUCCESS; i++) {
        Call call = calls.get(i);
        Size groups = call.groups();
        Size local = call.local();
        result =
            cuLaunchKernel(
                function.handle(),
                (int) groups.x(),
                (int) groups.y(),
                (int) groups.z(),
                (int) local.x(),
                (int) local.y(),
                (int) local.z(),
                localMemory,
                on,
                call.parameters(),
                (PointerPointer<?>) null);
      }
      return result;
    } finally {
      Reference.reachabilityFence(calls);
    }
  }
}
