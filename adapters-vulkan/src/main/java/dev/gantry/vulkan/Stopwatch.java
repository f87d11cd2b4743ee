package dev.gantry.vulkan;

import static org.lwjgl.vulkan.VK10.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_RESULT_64_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_RESULT_WAIT_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_TYPE_TIMESTAMP;
import static org.lwjgl.vulkan.VK10.vkCmdResetQueryPool;
import static org.lwjgl.vulkan.VK10.vkCmdWriteTimestamp;
import static org.lwjgl.vulkan.VK10.vkCreateQueryPool;
import static org.lwjgl.vulkan.VK10.vkDestroyQueryPool;
import static org.lwjgl.vulkan.VK10.vkGetQueryPoolResults;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;

/** The timestamps of one command buffer: one at its start, and one after each piece of work. */
final class Stopwatch implements AutoCloseable {
  private final LogicalDevice device;
  private final VkCommandBuffer commands;
  private final int bits;
  private final long pool;

  Stopwatch(LogicalDevice device, VkCommandBuffer commands, int capacity) {
    this.device = device;
    this.commands = commands;
    bits = device.physical().timestampBits();
    pool =
        Calls.create(
            "vkCreateQueryPool",
            (stack, handle) ->
                vkCreateQueryPool(
                    device.handle(),
                    VkQueryPoolCreateInfo.calloc(stack)
                        .sType$Default()
                        .queryType(VK_QUERY_TYPE_TIMESTAMP)
                        .queryCount(capacity),
                    null,
                    handle));
  }

  void start(int laps) {
    vkCmdResetQueryPool(commands, pool, 0, laps + 1);
    lap(0);
  }

  void lap(int number) {
    if (bits > 0) {
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, number);
    }
  }

  /** Returns the time of each lap. On a device without timestamps, they share the host's time. */
  List<Duration> read(int laps, Duration onHost) {
    if (bits == 0) {
      return Collections.nCopies(laps, onHost.dividedBy(laps));
    }
    long[] ticks = new long[laps + 1];
    Calls.check(
        vkGetQueryPoolResults(
            device.handle(),
            pool,
            0,
            ticks.length,
            ticks,
            Long.BYTES,
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
    double period = device.physical().limits().timestampPeriod();
    long mask = -1L >>> (Long.SIZE - bits);
    return IntStream.range(0, laps)
        .mapToObj(
            lap ->
                Duration.ofNanos(
                    (long) (Math.max((ticks[lap + 1] - ticks[lap]) & mask, 0) * period)))
        .toList();
  }

  @Override
  public void close() {
    vkDestroyQueryPool(device.handle(), pool, null);
  }
}
