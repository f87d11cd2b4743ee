package dev.gantry.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
import static org.lwjgl.vulkan.VK10.VK_NULL_HANDLE;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkAllocateCommandBuffers;
import static org.lwjgl.vulkan.VK10.vkAllocateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkAllocateMemory;
import static org.lwjgl.vulkan.VK10.vkBeginCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkBindBufferMemory;
import static org.lwjgl.vulkan.VK10.vkCmdBindDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCmdBindPipeline;
import static org.lwjgl.vulkan.VK10.vkCmdDispatch;
import static org.lwjgl.vulkan.VK10.vkCmdPushConstants;
import static org.lwjgl.vulkan.VK10.vkCreateBuffer;
import static org.lwjgl.vulkan.VK10.vkCreateCommandPool;
import static org.lwjgl.vulkan.VK10.vkCreateComputePipelines;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkCreateDevice;
import static org.lwjgl.vulkan.VK10.vkCreateFence;
import static org.lwjgl.vulkan.VK10.vkCreateInstance;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineLayout;
import static org.lwjgl.vulkan.VK10.vkCreateShaderModule;
import static org.lwjgl.vulkan.VK10.vkEndCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkEnumeratePhysicalDevices;
import static org.lwjgl.vulkan.VK10.vkGetBufferMemoryRequirements;
import static org.lwjgl.vulkan.VK10.vkGetDeviceQueue;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceMemoryProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceProperties;
import static org.lwjgl.vulkan.VK10.vkMapMemory;
import static org.lwjgl.vulkan.VK10.vkQueueSubmit;
import static org.lwjgl.vulkan.VK10.vkResetFences;
import static org.lwjgl.vulkan.VK10.vkUpdateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkWaitForFences;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkFenceCreateInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/**
 * A shader with two buffers and an int, run by the fewest LWJGL calls: a command buffer that is
 * recorded once, and a fence. It lasts as long as the benchmark's process.
 */
final class BareVulkan {
  private static final int BUFFERS = 2;
  private static final int MAPPABLE =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

  private final MemoryStack stack = MemoryStack.create(1 << 20);
  private final PointerBuffer pointer = stack.mallocPointer(1);
  private final LongBuffer handle = stack.mallocLong(1);
  private final List<MemorySegment> contents = new ArrayList<>();
  private final VkPhysicalDevice physical;
  private final VkDevice device;
  private final VkQueue queue;
  private final VkSubmitInfo submission;
  private final long fence;

  BareVulkan(String deviceName, Bytes spirv, Range range, float[] x) {
    physical = find(deviceName);
    VkDeviceCreateInfo info =
        VkDeviceCreateInfo.calloc(stack)
            .sType$Default()
            .pQueueCreateInfos(
                VkDeviceQueueCreateInfo.calloc(1, stack)
                    .sType$Default()
                    .pQueuePriorities(stack.floats(1)));
    device = new VkDevice(pointer(vkCreateDevice(physical, info, null, pointer)), physical, info);
    vkGetDeviceQueue(device, 0, 0, pointer);
    queue = new VkQueue(pointer.get(0), device);
    fence =
        handle(
            vkCreateFence(device, VkFenceCreateInfo.calloc(stack).sType$Default(), null, handle));
    submission =
        VkSubmitInfo.calloc(stack)
            .sType$Default()
            .pCommandBuffers(stack.pointers(record(spirv, range, (long) x.length * Float.BYTES)));
    contents.getFirst().copyFrom(MemorySegment.ofArray(x));
  }

  void run() {
    vkQueueSubmit(queue, submission, fence);
    vkWaitForFences(device, fence, true, -1L);
    vkResetFences(device, fence);
  }

  float[] y() {
    return contents.getLast().toArray(ValueLayout.JAVA_FLOAT);
  }

  private VkPhysicalDevice find(String name) {
    VkInstanceCreateInfo info =
        VkInstanceCreateInfo.calloc(stack)
            .sType$Default()
            .pApplicationInfo(
                VkApplicationInfo.calloc(stack).sType$Default().apiVersion(VK_API_VERSION_1_2));
    var instance = new VkInstance(pointer(vkCreateInstance(info, null, pointer)), info);
    PointerBuffer all = stack.mallocPointer(16);
    IntBuffer count = stack.ints(all.capacity());
    vkEnumeratePhysicalDevices(instance, count, all);
    VkPhysicalDeviceProperties properties = VkPhysicalDeviceProperties.calloc(stack);
    for (int i = 0; i < count.get(0); i++) {
      var candidate = new VkPhysicalDevice(all.get(i), instance);
      vkGetPhysicalDeviceProperties(candidate, properties);
      if (properties.deviceNameString().equals(name)) {
        return candidate;
      }
    }
    throw new IllegalStateException("no Vulkan device is called " + name);
  }

  private VkCommandBuffer record(Bytes spirv, Range range, long bytes) {
    VkDescriptorSetLayoutBinding.Buffer bindings =
        VkDescriptorSetLayoutBinding.calloc(BUFFERS, stack);
    for (int i = 0; i < BUFFERS; i++) {
      bindings
          .get(i)
          .binding(i)
          .descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
          .descriptorCount(1)
          .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT);
    }
    LongBuffer setLayout =
        stack.longs(
            handle(
                vkCreateDescriptorSetLayout(
                    device,
                    VkDescriptorSetLayoutCreateInfo.calloc(stack)
                        .sType$Default()
                        .pBindings(bindings),
                    null,
                    handle)));
    VkPushConstantRange.Buffer push =
        VkPushConstantRange.calloc(1, stack)
            .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT)
            .size(Integer.BYTES);
    long layout =
        handle(
            vkCreatePipelineLayout(
                device,
                VkPipelineLayoutCreateInfo.calloc(stack)
                    .sType$Default()
                    .pSetLayouts(setLayout)
                    .pPushConstantRanges(push),
                null,
                handle));
    ByteBuffer code = stack.malloc(Integer.BYTES, spirv.size()).put(spirv.buffer()).flip();
    long module =
        handle(
            vkCreateShaderModule(
                device,
                VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(code),
                null,
                handle));
    VkComputePipelineCreateInfo.Buffer compute =
        VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
    compute
        .stage()
        .sType$Default()
        .stage(VK_SHADER_STAGE_COMPUTE_BIT)
        .module(module)
        .pName(stack.UTF8("main"));
    long pipeline = handle(vkCreateComputePipelines(device, VK_NULL_HANDLE, compute, null, handle));

    long pool =
        handle(
            vkCreateCommandPool(
                device, VkCommandPoolCreateInfo.calloc(stack).sType$Default(), null, handle));
    var commands =
        new VkCommandBuffer(
            pointer(
                vkAllocateCommandBuffers(
                    device,
                    VkCommandBufferAllocateInfo.calloc(stack)
                        .sType$Default()
                        .commandPool(pool)
                        .commandBufferCount(1),
                    pointer)),
            device);
    vkBeginCommandBuffer(commands, VkCommandBufferBeginInfo.calloc(stack).sType$Default());
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(
        commands,
        VK_PIPELINE_BIND_POINT_COMPUTE,
        layout,
        0,
        stack.longs(buffers(setLayout, bytes)),
        null);
    vkCmdPushConstants(
        commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, stack.ints((int) range.global().x()));
    Size local = requireNonNull(range.local());
    vkCmdDispatch(
        commands,
        (int) (range.global().x() / local.x()),
        (int) (range.global().y() / local.y()),
        1);
    vkEndCommandBuffer(commands);
    return commands;
  }

  /** Returns a descriptor set with new, zeroed buffers. */
  private long buffers(LongBuffer setLayout, long bytes) {
    VkDescriptorPoolSize.Buffer size =
        VkDescriptorPoolSize.calloc(1, stack)
            .type(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
            .descriptorCount(BUFFERS);
    long pool =
        handle(
            vkCreateDescriptorPool(
                device,
                VkDescriptorPoolCreateInfo.calloc(stack)
                    .sType$Default()
                    .maxSets(1)
                    .pPoolSizes(size),
                null,
                handle));
    long set =
        handle(
            vkAllocateDescriptorSets(
                device,
                VkDescriptorSetAllocateInfo.calloc(stack)
                    .sType$Default()
                    .descriptorPool(pool)
                    .pSetLayouts(setLayout),
                handle));
    for (int i = 0; i < BUFFERS; i++) {
      long buffer =
          handle(
              vkCreateBuffer(
                  device,
                  VkBufferCreateInfo.calloc(stack)
                      .sType$Default()
                      .size(bytes)
                      .usage(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                  null,
                  handle));
      VkMemoryRequirements needs = VkMemoryRequirements.calloc(stack);
      vkGetBufferMemoryRequirements(device, buffer, needs);
      long memory =
          handle(
              vkAllocateMemory(
                  device,
                  VkMemoryAllocateInfo.calloc(stack)
                      .sType$Default()
                      .allocationSize(needs.size())
                      .memoryTypeIndex(memoryType()),
                  null,
                  handle));
      vkBindBufferMemory(device, buffer, memory, 0);
      contents.add(
          MemorySegment.ofAddress(pointer(vkMapMemory(device, memory, 0, bytes, 0, pointer)))
              .reinterpret(bytes)
              .fill((byte) 0));
      VkDescriptorBufferInfo.Buffer whole =
          VkDescriptorBufferInfo.calloc(1, stack).buffer(buffer).range(bytes);
      vkUpdateDescriptorSets(
          device,
          VkWriteDescriptorSet.calloc(1, stack)
              .sType$Default()
              .dstSet(set)
              .dstBinding(i)
              .descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
              .descriptorCount(1)
              .pBufferInfo(whole),
          null);
    }
    return set;
  }

  /** Prefers the device's own memory, among what the host can map. */
  private int memoryType() {
    VkPhysicalDeviceMemoryProperties memory = VkPhysicalDeviceMemoryProperties.calloc(stack);
    vkGetPhysicalDeviceMemoryProperties(physical, memory);
    return IntStream.of(MAPPABLE | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MAPPABLE)
        .flatMap(
            wanted ->
                IntStream.range(0, memory.memoryTypeCount())
                    .filter(type -> (memory.memoryTypes(type).propertyFlags() & wanted) == wanted))
        .findFirst()
        .orElseThrow();
  }

  private long handle(int result) {
    require(result);
    return handle.get(0);
  }

  private long pointer(int result) {
    require(result);
    return pointer.get(0);
  }

  private static void require(int result) {
    if (result != VK_SUCCESS) {
      throw new IllegalStateException("VkResult " + result);
    }
  }
}
