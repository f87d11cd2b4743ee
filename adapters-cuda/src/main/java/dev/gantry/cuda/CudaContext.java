package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuCtxPopCurrent;
import static org.bytedeco.cuda.global.cudart.cuCtxPushCurrent;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRelease;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRetain;

import dev.gantry.domain.ErrorCode;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import org.bytedeco.cuda.cudart.CUctx_st;

/**
 * A context of the driver. It is current only for the length of each call, so any thread can use
 * it, and keeps whatever context another library has given that thread.
 */
final class CudaContext implements AutoCloseable {
  private final CUctx_st handle;
  private final Runnable release;
  private final CUctx_st popped = new CUctx_st();
  private final AtomicBoolean faulted = new AtomicBoolean();

  private CudaContext(CUctx_st handle, Runnable release) {
    this.handle = handle;
    this.release = release;
  }

  static CudaContext primary(Gpu gpu) {
    var handle = new CUctx_st();
    Results.check("open " + gpu.name(), cuDevicePrimaryCtxRetain(handle, gpu.handle()));
    return new CudaContext(handle, () -> cuDevicePrimaryCtxRelease(gpu.handle()));
  }

  static CudaContext borrow(long handle) {
    return new CudaContext(new CUctx_st(new Address(handle)), () -> {});
  }

  /**
   * Returns the result of some calls to the driver. They must not wait in Java, which would move a
   * virtual thread away from the thread that has the context.
   */
  int call(IntSupplier calls) {
    int pushed = cuCtxPushCurrent(handle);
    if (pushed != CUDA_SUCCESS) {
      return pushed;
    }
    try {
      return calls.getAsInt();
    } finally {
      cuCtxPopCurrent(popped);
    }
  }

  void run(String action, IntSupplier calls) {
    check(action, call(calls));
  }

  /** Returns the 64 bits that a call writes through a pointer. */
  long ask(String action, ToIntFunction<Address> call) {
    return Address.written(answer -> run(action, () -> call.applyAsInt(answer)));
  }

  /** Once a kernel has failed, the driver answers every call with that failure. */
  void check(String action, int result) {
    if (result != CUDA_SUCCESS && Results.codeOf(result) == ErrorCode.KERNEL_FAILED) {
      String remedy = "; CUDA cannot be used again until the process is restarted";
      throw faulted.getAndSet(true)
          ? ErrorCode.DEVICE_LOST.error(
              "CUDA cannot "
                  + action
                  + ", since a kernel has failed: "
                  + Results.describe(result)
                  + remedy)
          : ErrorCode.KERNEL_FAILED.error(
              "CUDA cannot "
                  + action
                  + ": a kernel failed: "
                  + Results.describe(result)
                  + remedy
                  + ". The cpu device can tell which access is out of bounds");
    }
    Results.check(action, result);
  }

  @Override
  public void close() {
    release.run();
  }
}
