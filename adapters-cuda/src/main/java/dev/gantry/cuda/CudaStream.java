package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.CU_STREAM_DEFAULT;
import static org.bytedeco.cuda.global.cudart.CU_STREAM_NON_BLOCKING;
import static org.bytedeco.cuda.global.cudart.cuMemcpyAsync;
import static org.bytedeco.cuda.global.cudart.cuMemsetD16Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD2D32Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD32Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD8Async;
import static org.bytedeco.cuda.global.cudart.cuStreamCreate;
import static org.bytedeco.cuda.global.cudart.cuStreamDestroy;
import static org.bytedeco.cuda.global.cudart.cuStreamSynchronize;

import dev.gantry.domain.Bytes;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceRecording;
import java.nio.ByteBuffer;
import org.bytedeco.cuda.cudart.CUstream_st;

/** A stream of the driver, on which commands run in order. Any threads can use it at once. */
final class CudaStream implements AutoCloseable {
  private final CudaContext context;
  private final CUstream_st handle;
  private final boolean owned;

  private CudaStream(CudaContext context, CUstream_st handle, boolean owned) {
    this.context = context;
    this.handle = handle;
    this.owned = owned;
  }

  /**
   * Such a stream waits for the default one, on which other libraries fill the memory they lend.
   */
  static CudaStream open(CudaContext context, Integration integration) {
    return integration.stream().isPresent()
        ? new CudaStream(
            context, new CUstream_st(new Address(integration.stream().getAsLong())), false)
        : create(context, CU_STREAM_DEFAULT);
  }

  /** Capturing any other kind would make it an error for other threads to use the default one. */
  static CudaStream forCapture(CudaContext context) {
    return create(context, CU_STREAM_NON_BLOCKING);
  }

  private static CudaStream create(CudaContext context, int flags) {
    var handle = new CUstream_st();
    context.run("create a stream", () -> cuStreamCreate(handle, flags));
    return new CudaStream(context, handle, true);
  }

  CudaContext context() {
    return context;
  }

  CUstream_st handle() {
    return handle;
  }

  void submit(Command command) {
    switch (command) {
      case Command.Launch(DeviceLaunch launch) -> ((CudaLaunch) launch).submitTo(this);
      case Command.Copy(DeviceMemory source, DeviceMemory destination) ->
          copy(CudaMemory.addressOf(source), CudaMemory.addressOf(destination), source.byteSize());
      case Command.Fill(DeviceMemory memory, Bytes pattern) ->
          context.run(
              "fill memory",
              () -> fill(CudaMemory.addressOf(memory), memory.byteSize(), pattern.buffer()));
      case Command.Replay(DeviceRecording recording) -> ((CudaGraph) recording).submitTo(this);
    }
  }

  /** Host and device share one address space, so the driver knows which way this goes. */
  void copy(long source, long destination, long byteSize) {
    context.run("copy memory", () -> cuMemcpyAsync(destination, source, byteSize, handle));
  }

  void finish() {
    context.run("finish its work", () -> cuStreamSynchronize(handle));
  }

  /** Waits as {@link #finish} does, when another failure is already being reported. */
  void drain() {
    context.call(() -> cuStreamSynchronize(handle));
  }

  @Override
  public void close() {
    if (owned) {
      context.call(() -> cuStreamDestroy(handle));
    }
  }

  private int fill(long address, long byteSize, ByteBuffer pattern) {
    long count = byteSize / pattern.limit();
    return switch (pattern.limit()) {
      case Byte.BYTES -> cuMemsetD8Async(address, pattern.get(0), count, handle);
      case Short.BYTES -> cuMemsetD16Async(address, pattern.getShort(0), count, handle);
      case Integer.BYTES -> cuMemsetD32Async(address, pattern.getInt(0), count, handle);
      default -> fillPairs(address, count, pattern.getInt(0), pattern.getInt(Integer.BYTES));
    };
  }

  /** The driver has no wider fill than 32 bits. The high words are a column of rows of two. */
  private int fillPairs(long address, long count, int low, int high) {
    int result = cuMemsetD32Async(address, low, 2 * count, handle);
    return result != CUDA_SUCCESS || high == low
        ? result
        : cuMemsetD2D32Async(address + Integer.BYTES, Long.BYTES, high, 1, count, handle);
  }
}
