package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static org.bytedeco.cuda.global.cudart.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
import static org.bytedeco.cuda.global.cudart.cuFuncGetAttribute;
import static org.bytedeco.cuda.global.cudart.cuFuncSetAttribute;
import static org.bytedeco.cuda.global.cudart.cuModuleGetFunction;

import dev.gantry.domain.binary.PtxAbi;
import java.util.Optional;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;

/** One entry point of loaded code, and its limits. */
final class CudaFunction {
  private final CudaContext context;
  private final CUfunc_st handle;
  private final int maxGroupSize;
  private final int staticLocalMemory;
  private volatile int allowedLocalMemory;

  private CudaFunction(CudaContext context, CUfunc_st handle) {
    this.context = context;
    this.handle = handle;
    maxGroupSize = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    staticLocalMemory = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    allowedLocalMemory = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  }

  static Optional<CudaFunction> find(CudaContext context, CUmod_st module, String name) {
    var handle = new CUfunc_st();
    int result = context.call(() -> cuModuleGetFunction(handle, module, PtxAbi.identifierOf(name)));
    if (result == CUDA_ERROR_NOT_FOUND) {
      return Optional.empty();
    }
    context.check("load the kernel '" + name + "'", result);
    return Optional.of(new CudaFunction(context, handle));
  }

  CUfunc_st handle() {
    return handle;
  }

  int maxGroupSize() {
    return maxGroupSize;
  }

  int staticLocalMemory() {
    return staticLocalMemory;
  }

  /**
   * A launch gets more than 48 KiB only on request. The limit never falls, as others rely on it.
   */
  void allowLocalMemory(int byteSize) {
    if (byteSize > allowedLocalMemory) {
      synchronized (this) {
        int wanted = Math.max(byteSize, allowedLocalMemory);
        context.run(
            "give a kernel " + byteSize + " bytes of local memory",
            () ->
                cuFuncSetAttribute(
                    handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, wanted));
        allowedLocalMemory = wanted;
      }
    }
  }

  private int attribute(int which) {
    int[] answer = new int[1];
    context.run("describe a kernel", () -> cuFuncGetAttribute(answer, which, handle));
    return answer[0];
  }
}
