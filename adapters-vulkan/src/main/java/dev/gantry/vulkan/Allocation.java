package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.util.vma.Vma.VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
import static org.lwjgl.util.vma.Vma.VMA_ALLOCATION_CREATE_MAPPED_BIT;
import static org.lwjgl.util.vma.Vma.VMA_MEMORY_USAGE_AUTO;
import static org.lwjgl.util.vma.Vma.VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
import static org.lwjgl.util.vma.Vma.vmaCreateBuffer;
import static org.lwjgl.util.vma.Vma.vmaDestroyBuffer;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_TRANSFER_DST_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
import static org.lwjgl.vulkan.VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
import static org.lwjgl.vulkan.VK12.vkGetBufferDeviceAddress;

import dev.gantry.domain.binary.Alignment;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.VmaAllocationCreateInfo;
import org.lwjgl.util.vma.VmaAllocationInfo;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;

/**
 * A Vulkan buffer with its memory.
 *
 * @param mapped the same memory as the host sees it, or null if it cannot
 */
record Allocation(
    LogicalDevice device,
    long buffer,
    long handle,
    long address,
    long byteSize,
    @Nullable MemorySegment mapped)
    implements AutoCloseable {
  /** Enough for every type, and for a descriptor on every device. */
  static final long ALIGNMENT = 256;

  private static final int USAGE =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
          | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
          | VK_BUFFER_USAGE_TRANSFER_SRC_BIT
          | VK_BUFFER_USAGE_TRANSFER_DST_BIT
          | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

  /** Allocates whole words, and at least one. Their content is not defined. */
  static Allocation of(LogicalDevice device, long wanted, boolean forHost) {
    long size = Alignment.roundUp(Math.max(wanted, 1), Long.BYTES);
    try (MemoryStack stack = stackPush()) {
      VmaAllocationCreateInfo placement =
          VmaAllocationCreateInfo.calloc(stack).usage(VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE);
      if (forHost) {
        placement
            .usage(VMA_MEMORY_USAGE_AUTO)
            .flags(VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT)
            .requiredFlags(
                VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
      }
      LongBuffer buffer = stack.mallocLong(1);
      PointerBuffer handle = stack.mallocPointer(1);
      VmaAllocationInfo result = VmaAllocationInfo.calloc(stack);
      Calls.check(
          vmaCreateBuffer(
              device.allocator(),
              VkBufferCreateInfo.calloc(stack).sType$Default().size(size).usage(USAGE),
              placement.minAlignment(ALIGNMENT),
              buffer,
              handle,
              result),
          "allocating " + wanted + " bytes");
      long address =
          vkGetBufferDeviceAddress(
              device.handle(),
              VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(buffer.get(0)));
      return new Allocation(
          device,
          buffer.get(0),
          handle.get(0),
          address,
          size,
          forHost ? MemorySegment.ofAddress(result.pMappedData()).reinterpret(size) : null);
    }
  }

  Span whole() {
    return new Span(this, 0, byteSize);
  }

  @Override
  public void close() {
    vmaDestroyBuffer(device.allocator(), buffer, handle);
  }
}
