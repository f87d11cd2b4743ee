package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.util.vma.Vma.VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
import static org.lwjgl.util.vma.Vma.vmaCreateAllocator;
import static org.lwjgl.util.vma.Vma.vmaDestroyAllocator;
import static org.lwjgl.vulkan.KHRPortabilitySubset.VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.vkCreateDevice;
import static org.lwjgl.vulkan.VK10.vkCreateSemaphore;
import static org.lwjgl.vulkan.VK10.vkDestroyDevice;
import static org.lwjgl.vulkan.VK10.vkDestroySemaphore;
import static org.lwjgl.vulkan.VK10.vkDeviceWaitIdle;
import static org.lwjgl.vulkan.VK10.vkEnumerateDeviceExtensionProperties;
import static org.lwjgl.vulkan.VK10.vkGetDeviceQueue;
import static org.lwjgl.vulkan.VK10.vkQueueSubmit;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;
import static org.lwjgl.vulkan.VK12.VK_SEMAPHORE_TYPE_TIMELINE;
import static org.lwjgl.vulkan.VK12.vkWaitSemaphores;

import java.nio.LongBuffer;
import java.util.List;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.VmaAllocatorCreateInfo;
import org.lwjgl.util.vma.VmaVulkanFunctions;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkSemaphoreCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreTypeCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreWaitInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkTimelineSemaphoreSubmitInfo;

/** An open device: its allocator, and the queue on whose timeline all work is submitted. */
final class LogicalDevice implements AutoCloseable {
  private final PhysicalDevice physical;
  private final VkDevice handle;
  private final VkQueue queue;
  private final long timeline;
  private final long allocator;
  private long submitted;

  LogicalDevice(PhysicalDevice physical) {
    this.physical = physical;
    try (MemoryStack stack = stackPush()) {
      PointerBuffer created = stack.mallocPointer(1);
      VkDeviceCreateInfo info = deviceInfo(stack);
      Calls.check(vkCreateDevice(physical.handle(), info, null, created), "vkCreateDevice");
      handle = new VkDevice(created.get(0), physical.handle(), info, VK_API_VERSION_1_2);
      vkGetDeviceQueue(handle, physical.queueFamily(), 0, created);
      queue = new VkQueue(created.get(0), handle);
      VkInstance instance = physical.handle().getInstance();
      Calls.check(
          vmaCreateAllocator(
              VmaAllocatorCreateInfo.calloc(stack)
                  .flags(VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT)
                  .instance(instance)
                  .physicalDevice(physical.handle())
                  .device(handle)
                  .vulkanApiVersion(VK_API_VERSION_1_2)
                  .pVulkanFunctions(VmaVulkanFunctions.calloc(stack).set(instance, handle)),
              created),
          "vmaCreateAllocator");
      allocator = created.get(0);
    }
    timeline =
        Calls.create(
            "vkCreateSemaphore",
            (stack, semaphore) ->
                vkCreateSemaphore(
                    handle,
                    VkSemaphoreCreateInfo.calloc(stack)
                        .sType$Default()
                        .pNext(
                            VkSemaphoreTypeCreateInfo.calloc(stack)
                                .sType$Default()
                                .semaphoreType(VK_SEMAPHORE_TYPE_TIMELINE)),
                    null,
                    semaphore));
  }

  PhysicalDevice physical() {
    return physical;
  }

  VkDevice handle() {
    return handle;
  }

  long allocator() {
    return allocator;
  }

  /** Submits a command buffer and waits for it. Other threads may submit in the meantime. */
  void run(VkCommandBuffer commands) {
    Validation.check();
    try (MemoryStack stack = stackPush()) {
      LongBuffer semaphore = stack.longs(timeline);
      LongBuffer value = stack.mallocLong(1);
      VkSubmitInfo submission =
          VkSubmitInfo.calloc(stack)
              .sType$Default()
              .pNext(
                  VkTimelineSemaphoreSubmitInfo.calloc(stack)
                      .sType$Default()
                      .signalSemaphoreValueCount(1)
                      .pSignalSemaphoreValues(value)
                      .address())
              .pCommandBuffers(stack.pointers(commands))
              .pSignalSemaphores(semaphore);
      synchronized (this) {
        value.put(0, ++submitted);
        Calls.check(vkQueueSubmit(queue, submission, VK_NULL_HANDLE), "vkQueueSubmit");
      }
      Calls.check(
          vkWaitSemaphores(
              handle,
              VkSemaphoreWaitInfo.calloc(stack)
                  .sType$Default()
                  .semaphoreCount(1)
                  .pSemaphores(semaphore)
                  .pValues(value),
              -1L),
          "vkWaitSemaphores");
    }
    Validation.check();
  }

  @Override
  public void close() {
    vkDeviceWaitIdle(handle);
    vkDestroySemaphore(handle, timeline, null);
    vmaDestroyAllocator(allocator);
    vkDestroyDevice(handle, null);
    Validation.check();
  }

  private VkDeviceCreateInfo deviceInfo(MemoryStack stack) {
    VkDeviceQueueCreateInfo.Buffer queues = VkDeviceQueueCreateInfo.calloc(1, stack);
    queues
        .get(0)
        .sType$Default()
        .queueFamilyIndex(physical.queueFamily())
        .pQueuePriorities(stack.floats(1));
    // A driver that is not quite Vulkan, such as MoltenVK, must be told that this is understood.
    List<String> extensions =
        Calls.extensions(
                (count, all) ->
                    vkEnumerateDeviceExtensionProperties(
                        physical.handle(), (String) null, count, all))
            .stream()
            .filter(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME::equals)
            .toList();
    return VkDeviceCreateInfo.calloc(stack)
        .sType$Default()
        .pNext(physical.features().address())
        .pQueueCreateInfos(queues)
        .ppEnabledExtensionNames(Calls.names(extensions, stack));
  }
}
