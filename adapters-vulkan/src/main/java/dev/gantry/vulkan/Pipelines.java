package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_COMPUTE;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.nvkCmdPushConstants;
import static org.lwjgl.vulkan.VK10.vkCmdBindPipeline;
import static org.lwjgl.vulkan.VK10.vkCmdDispatch;
import static org.lwjgl.vulkan.VK10.vkCreateComputePipelines;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineCache;
import static org.lwjgl.vulkan.VK10.vkCreatePipelineLayout;
import static org.lwjgl.vulkan.VK10.vkCreateShaderModule;
import static org.lwjgl.vulkan.VK10.vkDestroyPipeline;
import static org.lwjgl.vulkan.VK10.vkDestroyPipelineCache;
import static org.lwjgl.vulkan.VK10.vkDestroyPipelineLayout;
import static org.lwjgl.vulkan.VK10.vkDestroyShaderModule;
import static org.lwjgl.vulkan.VK10.vkGetPipelineCacheData;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.Spirv;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;

/** The pipelines of one module, one for each set of constants, and the driver's cache of them. */
final class Pipelines implements AutoCloseable {
  /** An entry point, and the values of specialisation constants by id. */
  private record Key(String entry, Map<Integer, Integer> constants) {}

  private final Shaders shaders;
  private final VkDevice device;
  private final String cacheKey;
  private final long module;
  private final long layout;
  private final long cache;
  private final Map<Key, Long> made = new ConcurrentHashMap<>();
  private Bytes stored;

  Pipelines(Image image, Spirv code, int pushBytes, List<Long> setLayouts, Shaders shaders) {
    this.shaders = shaders;
    device = shaders.device().handle();
    cacheKey = shaders.keyOf(image);
    stored = shaders.cache().get(cacheKey).orElse(Bytes.EMPTY);
    try (var arena = Arena.ofConfined()) {
      ByteBuffer words = arena.allocateFrom(ValueLayout.JAVA_INT, code.words()).asByteBuffer();
      ByteBuffer data = arena.allocateFrom(ValueLayout.JAVA_BYTE, stored.toArray()).asByteBuffer();
      module =
          Calls.create(
              "vkCreateShaderModule",
              (stack, handle) ->
                  vkCreateShaderModule(
                      device,
                      VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(words),
                      null,
                      handle));
      cache =
          Calls.create(
              "vkCreatePipelineCache",
              (stack, handle) ->
                  vkCreatePipelineCache(
                      device,
                      VkPipelineCacheCreateInfo.calloc(stack).sType$Default().pInitialData(data),
                      null,
                      handle));
    }
    layout =
        Calls.create(
            "vkCreatePipelineLayout",
            (stack, handle) ->
                vkCreatePipelineLayout(
                    device,
                    VkPipelineLayoutCreateInfo.calloc(stack)
                        .sType$Default()
                        .pSetLayouts(
                            stack.longs(setLayouts.stream().mapToLong(Long::longValue).toArray()))
                        .pPushConstantRanges(
                            pushBytes == 0
                                ? null
                                : VkPushConstantRange.calloc(1, stack)
                                    .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT)
                                    .size(pushBytes)),
                    null,
                    handle));
  }

  long layout() {
    return layout;
  }

  long get(String entry, Map<Integer, Integer> constants) {
    return made.computeIfAbsent(new Key(entry, constants), this::create);
  }

  /** Records a dispatch. The push constants are in native memory. */
  void dispatch(VkCommandBuffer commands, long pipeline, MemorySegment push, Size groups) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    if (push.byteSize() > 0) {
      nvkCmdPushConstants(
          commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, (int) push.byteSize(), push.address());
    }
    vkCmdDispatch(commands, (int) groups.x(), (int) groups.y(), (int) groups.z());
  }

  @Override
  public void close() {
    made.values().forEach(pipeline -> vkDestroyPipeline(device, pipeline, null));
    vkDestroyPipelineCache(device, cache, null);
    vkDestroyPipelineLayout(device, layout, null);
    vkDestroyShaderModule(device, module, null);
  }

  private long create(Key key) {
    long pipeline =
        Calls.create(
            "vkCreateComputePipelines",
            (stack, handle) -> {
              VkComputePipelineCreateInfo.Buffer info =
                  VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
              info.stage()
                  .sType$Default()
                  .stage(VK_SHADER_STAGE_COMPUTE_BIT)
                  .module(module)
                  .pName(stack.UTF8(key.entry))
                  .pSpecializationInfo(specialization(key.constants, stack));
              return vkCreateComputePipelines(device, cache, info, null, handle);
            });
    store();
    return pipeline;
  }

  private static VkSpecializationInfo specialization(
      Map<Integer, Integer> constants, MemoryStack stack) {
    VkSpecializationMapEntry.Buffer entries =
        VkSpecializationMapEntry.calloc(constants.size(), stack);
    ByteBuffer values = stack.malloc(constants.size() * Integer.BYTES);
    constants.forEach(
        (id, value) -> {
          entries.get().set(id, values.position(), Integer.BYTES);
          values.putInt(value);
        });
    return VkSpecializationInfo.calloc(stack).pMapEntries(entries.flip()).pData(values.flip());
  }

  private synchronized void store() {
    try (var arena = Arena.ofConfined();
        MemoryStack stack = stackPush()) {
      PointerBuffer size = stack.callocPointer(1);
      vkGetPipelineCacheData(device, cache, size, null);
      if (size.get(0) != stored.size()) {
        MemorySegment data = arena.allocate(size.get(0), Long.BYTES);
        if (vkGetPipelineCacheData(device, cache, size, data.asByteBuffer()) == VK_SUCCESS) {
          stored = Bytes.copyOf(data.asSlice(0, size.get(0)).toArray(ValueLayout.JAVA_BYTE));
          shaders.cache().put(cacheKey, stored);
        }
      }
    }
  }
}
