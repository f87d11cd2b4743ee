package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_ASSERT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_CONTAINED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_CONTEXT_IS_DESTROYED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_DEINITIALIZED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_ECC_UNCORRECTABLE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_HARDWARE_STACK_ERROR;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_ILLEGAL_ADDRESS;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_ILLEGAL_INSTRUCTION;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_ADDRESS_SPACE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_CONTEXT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_HANDLE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_IMAGE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_PC;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_PTX;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_SOURCE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_VALUE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_JIT_COMPILATION_DISABLED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_LAUNCH_FAILED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_LAUNCH_TIMEOUT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_MISALIGNED_ADDRESS;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NOT_SUPPORTED;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NO_BINARY_FOR_GPU;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NVLINK_UNCORRECTABLE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_OUT_OF_MEMORY;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_TENSOR_MEMORY_LEAK;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_UNKNOWN;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuGetErrorName;
import static org.bytedeco.cuda.global.cudart.cuGetErrorString;

import dev.gantry.domain.ErrorCode;

/** What the driver's result codes mean. */
final class Results {
  private Results() {}

  static void check(String action, int result) {
    if (result != CUDA_SUCCESS) {
      throw codeOf(result).error("CUDA cannot " + action + ": " + describe(result));
    }
  }

  static String describe(int result) {
    String name = Address.textWritten(text -> cuGetErrorName(result, text));
    return name.isEmpty()
        ? "error " + result
        : Address.textWritten(text -> cuGetErrorString(result, text)) + " (" + name + ")";
  }

  /** A kernel's failure and a lost device both leave the context unusable. */
  static ErrorCode codeOf(int result) {
    return switch (result) {
      case CUDA_ERROR_OUT_OF_MEMORY -> ErrorCode.OUT_OF_MEMORY;
      case CUDA_ERROR_INVALID_VALUE,
          CUDA_ERROR_INVALID_CONTEXT,
          CUDA_ERROR_INVALID_HANDLE,
          CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ->
          ErrorCode.INVALID_ARGUMENT;
      case CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_INVALID_PTX, CUDA_ERROR_INVALID_SOURCE ->
          ErrorCode.COMPILE_FAILED;
      case CUDA_ERROR_NOT_FOUND, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND -> ErrorCode.LINK_FAILED;
      case CUDA_ERROR_NO_BINARY_FOR_GPU,
          CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
          CUDA_ERROR_NOT_SUPPORTED ->
          ErrorCode.UNSUPPORTED;
      case CUDA_ERROR_JIT_COMPILER_NOT_FOUND, CUDA_ERROR_JIT_COMPILATION_DISABLED ->
          ErrorCode.TOOL_UNAVAILABLE;
      case CUDA_ERROR_ILLEGAL_ADDRESS,
          CUDA_ERROR_LAUNCH_TIMEOUT,
          CUDA_ERROR_ASSERT,
          CUDA_ERROR_HARDWARE_STACK_ERROR,
          CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CUDA_ERROR_MISALIGNED_ADDRESS,
          CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CUDA_ERROR_INVALID_PC,
          CUDA_ERROR_LAUNCH_FAILED,
          CUDA_ERROR_TENSOR_MEMORY_LEAK ->
          ErrorCode.KERNEL_FAILED;
      case CUDA_ERROR_DEINITIALIZED,
          CUDA_ERROR_CONTEXT_IS_DESTROYED,
          CUDA_ERROR_ECC_UNCORRECTABLE,
          CUDA_ERROR_NVLINK_UNCORRECTABLE,
          CUDA_ERROR_CONTAINED,
          CUDA_ERROR_UNKNOWN ->
          ErrorCode.DEVICE_LOST;
      default -> ErrorCode.DEVICE_UNAVAILABLE;
    };
  }
}
