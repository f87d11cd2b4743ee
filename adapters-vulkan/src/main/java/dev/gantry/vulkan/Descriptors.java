package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.vkAllocateDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCmdBindDescriptorSets;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkCreateDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkDestroyDescriptorPool;
import static org.lwjgl.vulkan.VK10.vkDestroyDescriptorSetLayout;
import static org.lwjgl.vulkan.VK10.vkUpdateDescriptorSets;

import dev.gantry.domain.ErrorCode;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** The descriptor sets of a shader made elsewhere. A batch gets its own for each launch. */
final class Descriptors implements AutoCloseable {
  private final VkDevice device;
  private final VkPhysicalDeviceLimits limits;
  private final List<ShaderInterface.Binding> bindings;
  private final List<Long> layouts;

  Descriptors(String file, LogicalDevice device, List<ShaderInterface.Binding> bindings) {
    this.device = device.handle();
    this.bindings = bindings;
    limits = device.physical().limits();
    long sets =
        bindings.stream()
            .mapToLong(binding -> Integer.toUnsignedLong(binding.set()) + 1)
            .max()
            .orElse(0);
    long uniforms = bindings.stream().filter(Descriptors::isUniform).count();
    if (sets > limits.maxBoundDescriptorSets()
        || uniforms > Integer.toUnsignedLong(limits.maxPerStageDescriptorUniformBuffers())
        || bindings.size() - uniforms
            > Integer.toUnsignedLong(limits.maxPerStageDescriptorStorageBuffers())
        || bindings.stream().anyMatch(binding -> binding.binding() != (char) binding.binding())) {
      throw ErrorCode.UNSUPPORTED.error(
          file
              + " has more descriptors than this device takes: "
              + limits.maxBoundDescriptorSets()
              + " sets, with bindings below 65536 for "
              + limits.maxPerStageDescriptorStorageBuffers()
              + " storage and "
              + limits.maxPerStageDescriptorUniformBuffers()
              + " uniform buffers");
    }
    layouts = IntStream.range(0, (int) sets).mapToObj(this::layoutOf).toList();
  }

  List<Long> layouts() {
    return layouts;
  }

  /** Returns why some memory cannot be bound. */
  Optional<String> problem(ShaderInterface.Binding binding, Span memory) {
    long alignment =
        isUniform(binding)
            ? limits.minUniformBufferOffsetAlignment()
            : limits.minStorageBufferOffsetAlignment();
    long least = Math.max(binding.minimumBytes(), 1);
    long most =
        Integer.toUnsignedLong(
            isUniform(binding) ? limits.maxUniformBufferRange() : limits.maxStorageBufferRange());
    if (memory.offset() % alignment != 0) {
      return Optional.of(
          "a slice for a shader must start at a multiple of " + alignment + " bytes");
    }
    return memory.byteSize() < least || memory.byteSize() > most
        ? Optional.of(
            "it has " + memory.byteSize() + " bytes, and must have from " + least + " to " + most)
        : Optional.empty();
  }

  /** Records the binding of some memory to each descriptor, in order. */
  void bind(Batch batch, long pipelineLayout, List<Span> memory) {
    if (bindings.isEmpty()) {
      return;
    }
    long pool = newPool();
    batch.onClear(() -> vkDestroyDescriptorPool(device, pool, null));
    try (MemoryStack stack = stackPush()) {
      LongBuffer sets = stack.mallocLong(layouts.size());
      VkDescriptorSetAllocateInfo info =
          VkDescriptorSetAllocateInfo.calloc(stack)
              .sType$Default()
              .descriptorPool(pool)
              .pSetLayouts(stack.longs(layouts.stream().mapToLong(Long::longValue).toArray()));
      Calls.check(vkAllocateDescriptorSets(device, info, sets), "vkAllocateDescriptorSets");
      VkWriteDescriptorSet.Buffer writes = VkWriteDescriptorSet.calloc(bindings.size(), stack);
      for (int i = 0; i < bindings.size(); i++) {
        ShaderInterface.Binding binding = bindings.get(i);
        Span span = memory.get(i);
        writes
            .get(i)
            .sType$Default()
            .dstSet(sets.get(binding.set()))
            .dstBinding(binding.binding())
            .descriptorType(binding.type())
            .descriptorCount(1)
            .pBufferInfo(
                VkDescriptorBufferInfo.calloc(1, stack)
                    .buffer(span.buffer())
                    .offset(span.offset())
                    .range(span.byteSize()));
      }
      vkUpdateDescriptorSets(device, writes, null);
      vkCmdBindDescriptorSets(
          batch.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipelineLayout, 0, sets, null);
    }
  }

  @Override
  public void close() {
    layouts.forEach(layout -> vkDestroyDescriptorSetLayout(device, layout, null));
  }

  private long layoutOf(int set) {
    List<ShaderInterface.Binding> members =
        bindings.stream().filter(binding -> binding.set() == set).toList();
    return Calls.create(
        "vkCreateDescriptorSetLayout",
        (stack, handle) -> {
          VkDescriptorSetLayoutBinding.Buffer entries =
              VkDescriptorSetLayoutBinding.calloc(members.size(), stack);
          members.forEach(
              member ->
                  entries
                      .get()
                      .binding(member.binding())
                      .descriptorType(member.type())
                      .descriptorCount(1)
                      .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT));
          return vkCreateDescriptorSetLayout(
              device,
              VkDescriptorSetLayoutCreateInfo.calloc(stack)
                  .sType$Default()
                  .pBindings(entries.flip()),
              null,
              handle);
        });
  }

  private long newPool() {
    return Calls.create(
        "vkCreateDescriptorPool",
        (stack, handle) -> {
          VkDescriptorPoolSize.Buffer sizes = VkDescriptorPoolSize.calloc(2, stack);
          sizes.get(0).set(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, bindings.size());
          sizes.get(1).set(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, bindings.size());
          return vkCreateDescriptorPool(
              device,
              VkDescriptorPoolCreateInfo.calloc(stack)
                  .sType$Default()
                  .maxSets(layouts.size())
                  .pPoolSizes(sizes),
              null,
              handle);
        });
  }

  private static boolean isUniform(ShaderInterface.Binding binding) {
    return binding.type() == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  }
}
