package dev.gantry.vulkan;

import dev.gantry.domain.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjLongConsumer;

/**
 * Moves bytes between the host and a device, through a staging buffer where they are not mapped.
 */
final class Transfers implements AutoCloseable {
  private static final long STAGING_BYTES = 8 << 20;

  private final Batches batches;
  private final Lender<Allocation> staging;

  Transfers(LogicalDevice device, Batches batches) {
    this.batches = batches;
    staging = new Lender<>(() -> Allocation.of(device, STAGING_BYTES, true), Allocation::close);
  }

  void write(Span destination, MemorySegment source) {
    if (destination.isMapped()) {
      destination.mapped().copyFrom(source);
      return;
    }
    inParts(
        source.byteSize(),
        (stage, at) -> {
          stage.mapped().copyFrom(source.asSlice(at, stage.byteSize()));
          batches.run(batch -> batch.copy(stage, destination.slice(at, stage.byteSize())));
        });
  }

  void read(Span source, MemorySegment destination) {
    if (source.isMapped()) {
      destination.copyFrom(source.mapped());
      return;
    }
    inParts(
        destination.byteSize(),
        (stage, at) -> {
          batches.run(batch -> batch.copy(source.slice(at, stage.byteSize()), stage));
          destination.asSlice(at).copyFrom(stage.mapped());
        });
  }

  void zero(Span memory) {
    if (memory.isMapped()) {
      memory.mapped().fill((byte) 0);
    } else {
      batches.run(batch -> batch.fill(memory, Bytes.copyOf(new byte[1])));
    }
  }

  @Override
  public void close() {
    staging.close();
  }

  private void inParts(long size, ObjLongConsumer<Span> part) {
    staging.lend(
        stage -> {
          for (long at = 0; at < size; at += STAGING_BYTES) {
            part.accept(stage.whole().slice(0, Math.min(STAGING_BYTES, size - at)), at);
          }
        });
  }
}
