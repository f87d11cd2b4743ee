package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_OUT_OF_MEMORY;
import static org.bytedeco.cuda.global.cudart.CU_MEMHOSTALLOC_DEVICEMAP;
import static org.bytedeco.cuda.global.cudart.CU_MEMHOSTALLOC_PORTABLE;
import static org.bytedeco.cuda.global.cudart.CU_MEM_ATTACH_GLOBAL;
import static org.bytedeco.cuda.global.cudart.CU_POINTER_ATTRIBUTE_RANGE_SIZE;
import static org.bytedeco.cuda.global.cudart.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
import static org.bytedeco.cuda.global.cudart.cuMemAlloc;
import static org.bytedeco.cuda.global.cudart.cuMemAllocManaged;
import static org.bytedeco.cuda.global.cudart.cuMemFree;
import static org.bytedeco.cuda.global.cudart.cuMemFreeHost;
import static org.bytedeco.cuda.global.cudart.cuMemGetInfo;
import static org.bytedeco.cuda.global.cudart.cuMemHostAlloc;
import static org.bytedeco.cuda.global.cudart.cuPointerGetAttribute;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.MemoryKind;
import java.util.Locale;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** The driver's allocators, one for each kind of memory. */
final class Allocations {
  private Allocations() {}

  static long allocate(CudaContext context, MemoryKind kind, long byteSize) {
    String action =
        "allocate " + byteSize + " bytes of " + kind.name().toLowerCase(Locale.ROOT) + " memory";
    // The driver would promise more managed memory than it has, and some GPUs then hang.
    if (kind == MemoryKind.SHARED && byteSize > freeMemory(context)) {
      context.check(action, CUDA_ERROR_OUT_OF_MEMORY);
    }
    return context.ask(
        action,
        address ->
            switch (kind) {
              case DEVICE -> cuMemAlloc(new LongPointer(address), byteSize);
              case SHARED ->
                  cuMemAllocManaged(new LongPointer(address), byteSize, CU_MEM_ATTACH_GLOBAL);
              case PINNED ->
                  cuMemHostAlloc(
                      new PointerPointer<>(address),
                      byteSize,
                      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
            });
  }

  /** This fails only when the context is lost, which takes its memory with it. */
  static void free(CudaContext context, MemoryKind kind, long address) {
    context.call(
        () -> kind == MemoryKind.PINNED ? cuMemFreeHost(new Address(address)) : cuMemFree(address));
  }

  /** Refuses another library's memory, unless the driver knows all of it. */
  static void requireWithinOne(CudaContext context, long address, long byteSize) {
    String action = "use the memory at 0x" + Long.toHexString(address);
    long start =
        context.ask(
            action,
            answer ->
                cuPointerGetAttribute(answer, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address));
    long size =
        context.ask(
            action,
            answer -> cuPointerGetAttribute(answer, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address));
    long left = start + size - address;
    if (byteSize > left) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "cannot " + action + ": its allocation ends after " + left + " bytes, not " + byteSize);
    }
  }

  private static long freeMemory(CudaContext context) {
    return Address.written(
        free ->
            context.ask(
                "size its free memory",
                total -> cuMemGetInfo(new SizeTPointer(free), new SizeTPointer(total))));
  }
}
