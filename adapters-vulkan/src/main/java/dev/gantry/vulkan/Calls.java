package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_TOO_MANY_OBJECTS;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import dev.gantry.domain.ErrorCode;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkExtensionProperties;

/** Turns the results of Vulkan's functions into values and typed errors. */
final class Calls {
  private Calls() {}

  static void check(int result, String function) {
    if (result >= VK_SUCCESS) {
      return;
    }
    throw switch (result) {
      case VK_ERROR_OUT_OF_HOST_MEMORY, VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_TOO_MANY_OBJECTS ->
          ErrorCode.OUT_OF_MEMORY.error("the Vulkan device is out of memory, in " + function);
      case VK_ERROR_DEVICE_LOST ->
          ErrorCode.DEVICE_LOST.error(
              "the Vulkan device was lost, in "
                  + function
                  + "; a kernel may have run past the system's time limit, or outside its memory");
      default ->
          ErrorCode.DEVICE_UNAVAILABLE.error(
              "the Vulkan driver failed in " + function + ", with VkResult " + result);
    };
  }

  /** Calls a function that takes structs on the stack, and makes one handle. */
  static long create(String function, ToIntBiFunction<MemoryStack, LongBuffer> call) {
    try (MemoryStack stack = stackPush()) {
      LongBuffer handle = stack.mallocLong(1);
      check(call.applyAsInt(stack, handle), function);
      return handle.get(0);
    }
  }

  /** Lists extensions off LWJGL's stack, which hundreds of them would overflow. */
  static Set<String> extensions(
      ToIntBiFunction<IntBuffer, VkExtensionProperties.@Nullable Buffer> enumerate) {
    try (MemoryStack stack = stackPush()) {
      IntBuffer count = stack.callocInt(1);
      check(enumerate.applyAsInt(count, null), "listing extensions");
      try (VkExtensionProperties.Buffer all = VkExtensionProperties.calloc(count.get(0) + 1)) {
        check(enumerate.applyAsInt(count, all), "listing extensions");
        return all.stream()
            .map(VkExtensionProperties::extensionNameString)
            .collect(Collectors.toSet());
      }
    }
  }

  static PointerBuffer names(List<String> names, MemoryStack stack) {
    PointerBuffer pointers = stack.mallocPointer(names.size());
    names.forEach(name -> pointers.put(stack.UTF8(name)));
    return pointers.flip();
  }
}
