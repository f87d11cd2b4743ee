package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_MEMORY_READ_BIT;
import static org.lwjgl.vulkan.VK10.VK_ACCESS_MEMORY_WRITE_BIT;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_HOST_BIT;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_TRANSFER_BIT;
import static org.lwjgl.vulkan.VK10.vkAllocateCommandBuffers;
import static org.lwjgl.vulkan.VK10.vkBeginCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdCopyBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdFillBuffer;
import static org.lwjgl.vulkan.VK10.vkCmdPipelineBarrier;
import static org.lwjgl.vulkan.VK10.vkCreateCommandPool;
import static org.lwjgl.vulkan.VK10.vkDestroyCommandPool;
import static org.lwjgl.vulkan.VK10.vkEndCommandBuffer;
import static org.lwjgl.vulkan.VK10.vkResetCommandPool;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.ports.DeviceQueue;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkMemoryBarrier;

/** A command buffer with all that its commands need. It can be run any number of times. */
final class Batch implements AutoCloseable {
  /** The most pieces of work that can each have a time. */
  static final int MAX_TIMED = 255;

  private static final int STAGES =
      VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  private static final int FILL_SEED_BYTES = 4096;

  /** A status to read after a run, and the index of the work that it belongs to. */
  private record Check(int work, MemorySegment status, Consumer<MemorySegment> report) {}

  private final LogicalDevice device;
  private final long pool;
  private final VkCommandBuffer commands;
  private final Scratch scratch;
  private final Stopwatch stopwatch;
  private final List<Check> checks = new ArrayList<>();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private @Nullable Work only;
  private int count;
  private boolean unordered;

  Batch(LogicalDevice device) {
    this.device = device;
    pool =
        Calls.create(
            "vkCreateCommandPool",
            (stack, handle) ->
                vkCreateCommandPool(
                    device.handle(),
                    VkCommandPoolCreateInfo.calloc(stack)
                        .sType$Default()
                        .queueFamilyIndex(device.physical().queueFamily()),
                    null,
                    handle));
    try (MemoryStack stack = stackPush()) {
      PointerBuffer handle = stack.mallocPointer(1);
      Calls.check(
          vkAllocateCommandBuffers(
              device.handle(),
              VkCommandBufferAllocateInfo.calloc(stack)
                  .sType$Default()
                  .commandPool(pool)
                  .commandBufferCount(1),
              handle),
          "vkAllocateCommandBuffers");
      commands = new VkCommandBuffer(handle.get(0), device.handle());
    }
    scratch = new Scratch(device);
    stopwatch = new Stopwatch(device, commands, MAX_TIMED + 1);
  }

  boolean holdsOnly(Work work) {
    return work.equals(only);
  }

  /** Replaces what the batch holds. */
  void record(List<Work> works, boolean timed) {
    clear();
    Calls.check(vkResetCommandPool(device.handle(), pool, 0), "vkResetCommandPool");
    try (MemoryStack stack = stackPush()) {
      Calls.check(
          vkBeginCommandBuffer(commands, VkCommandBufferBeginInfo.calloc(stack).sType$Default()),
          "vkBeginCommandBuffer");
    }
    if (timed) {
      stopwatch.start(works.size());
    }
    for (Work work : works) {
      add(work);
      count++;
      if (timed) {
        stopwatch.lap(count);
      }
    }
    barrier(VK_PIPELINE_STAGE_HOST_BIT);
    Calls.check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    only = works.size() == 1 && !timed ? works.getFirst() : null;
  }

  /** Runs the batch and waits. It reports the time of each piece of work, until one has failed. */
  void run(DeviceQueue.@Nullable Progress progress) {
    long start = progress == null ? 0 : System.nanoTime();
    device.run(commands);
    Check failed = null;
    for (Check check : checks) {
      if (failed == null && check.status.get(ValueLayout.JAVA_INT, 0) != 0) {
        failed = check;
      }
    }
    if (progress != null) {
      stopwatch
          .read(count, Duration.ofNanos(System.nanoTime() - start))
          .subList(0, failed == null ? count : failed.work)
          .forEach(progress::finished);
    }
    if (failed != null) {
      MemorySegment status = MemorySegment.ofArray(failed.status.toArray(ValueLayout.JAVA_LONG));
      checks.forEach(check -> check.status.fill((byte) 0));
      failed.report.accept(status);
    }
  }

  /** Records work that sees the effects of all before it. */
  void add(Work work) {
    if (unordered) {
      barrier(STAGES);
    }
    work.recordIn(this);
    unordered = true;
  }

  VkCommandBuffer commands() {
    return commands;
  }

  /** Returns memory that the host writes now, and the device reads as the batch runs. */
  Span scratch(long byteSize) {
    return scratch.take(byteSize);
  }

  /** Returns a zeroed status. After a run that leaves its first word set, it is to be reported. */
  Span status(Consumer<MemorySegment> report) {
    Span status = scratch.take(ShaderStatus.BYTES);
    status.mapped().fill((byte) 0);
    checks.add(new Check(count, status.mapped(), report));
    return status;
  }

  /** Frees something that the commands use, once they are replaced. */
  void onClear(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  void copy(Span source, Span destination) {
    try (MemoryStack stack = stackPush()) {
      VkBufferCopy.Buffer region =
          VkBufferCopy.calloc(1, stack)
              .srcOffset(source.offset())
              .dstOffset(destination.offset())
              .size(source.byteSize());
      vkCmdCopyBuffer(commands, source.buffer(), destination.buffer(), region);
    }
  }

  /** Vulkan fills only whole words with one word. Other fills copy a seed, and then double it. */
  void fill(Span memory, Bytes pattern) {
    byte[] unit = pattern.toArray();
    boolean byWords =
        unit.length <= Integer.BYTES && (memory.offset() | memory.byteSize()) % Integer.BYTES == 0;
    byte[] repeated =
        new byte[byWords ? Integer.BYTES : (int) Math.min(memory.byteSize(), FILL_SEED_BYTES)];
    for (int i = 0; i < repeated.length; i++) {
      repeated[i] = unit[i % unit.length];
    }
    if (byWords) {
      vkCmdFillBuffer(
          commands,
          memory.buffer(),
          memory.offset(),
          memory.byteSize(),
          Bytes.copyOf(repeated).buffer().getInt());
      return;
    }
    Span seed = scratch.take(repeated.length);
    seed.mapped().copyFrom(MemorySegment.ofArray(repeated));
    copy(seed, memory);
    for (long filled = repeated.length; filled < memory.byteSize(); filled *= 2) {
      long size = Math.min(filled, memory.byteSize() - filled);
      barrier(STAGES);
      copy(memory.slice(0, size), memory.slice(filled, size));
    }
  }

  @Override
  public void close() {
    vkDestroyCommandPool(device.handle(), pool, null);
    clear();
    stopwatch.close();
    scratch.close();
  }

  private void clear() {
    only = null;
    count = 0;
    unordered = false;
    checks.clear();
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
    scratch.clear();
  }

  private void barrier(int before) {
    unordered = false;
    try (MemoryStack stack = stackPush()) {
      VkMemoryBarrier.Buffer barrier =
          VkMemoryBarrier.calloc(1, stack)
              .sType$Default()
              .srcAccessMask(VK_ACCESS_MEMORY_WRITE_BIT)
              .dstAccessMask(VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
      vkCmdPipelineBarrier(commands, STAGES, before, 0, barrier, null, null);
    }
  }
}
