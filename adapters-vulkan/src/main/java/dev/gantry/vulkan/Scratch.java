package dev.gantry.vulkan;

import dev.gantry.domain.binary.Alignment;
import java.util.ArrayList;
import java.util.List;

/** Small pieces of memory that both the host and the device reach, all given back at once. */
final class Scratch implements AutoCloseable {
  private static final long BLOCK_BYTES = 16 << 10;

  private final LogicalDevice device;
  private final List<Allocation> blocks = new ArrayList<>();
  private long used;

  Scratch(LogicalDevice device) {
    this.device = device;
  }

  Span take(long byteSize) {
    if (blocks.isEmpty() || used + byteSize > blocks.getLast().byteSize()) {
      blocks.add(
          Allocation.of(
              device, Math.max(byteSize, BLOCK_BYTES << Math.min(blocks.size(), 6)), true));
      used = 0;
    }
    Span piece = blocks.getLast().whole().slice(used, byteSize);
    used += Alignment.roundUp(byteSize, Allocation.ALIGNMENT);
    return piece;
  }

  /** Keeps the last block, which is the largest. */
  void clear() {
    while (blocks.size() > 1) {
      blocks.removeFirst().close();
    }
    used = 0;
  }

  @Override
  public void close() {
    blocks.forEach(Allocation::close);
  }
}
