package dev.gantry.cuda;

import dev.gantry.domain.MemoryKind;
import java.lang.foreign.MemorySegment;

/**
 * Copies between the caller's memory and the device, through two pinned blocks: the GPU moves one
 * while the host moves the other. The driver never sees the caller's memory, which may be on the
 * heap, or be freed at any time.
 */
final class Staging implements AutoCloseable {
  private static final long BLOCK = 2L << 20;

  private final CudaStream stream;
  private MemorySegment blocks = MemorySegment.NULL;

  Staging(CudaStream stream) {
    this.stream = stream;
  }

  synchronized void write(MemorySegment source, long address) {
    long size = source.byteSize();
    try {
      for (long at = 0; at < size; at += BLOCK) {
        MemorySegment block = blockFor(at, size);
        MemorySegment.copy(source, at, block, 0, block.byteSize());
        if (at > 0) {
          stream.finish();
        }
        stream.copy(block.address(), address + at, block.byteSize());
      }
      stream.finish();
    } catch (RuntimeException e) {
      stream.drain();
      throw e;
    }
  }

  synchronized void read(long address, MemorySegment destination) {
    long size = destination.byteSize();
    try {
      fetch(address, 0, size);
      for (long at = 0; at < size; at += BLOCK) {
        stream.finish();
        fetch(address, at + BLOCK, size);
        MemorySegment block = blockFor(at, size);
        MemorySegment.copy(block, 0, destination, at, block.byteSize());
      }
    } catch (RuntimeException e) {
      stream.drain();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    if (blocks.byteSize() > 0) {
      Allocations.free(stream.context(), MemoryKind.PINNED, blocks.address());
    }
  }

  private void fetch(long address, long at, long size) {
    if (at < size) {
      MemorySegment block = blockFor(at, size);
      stream.copy(address + at, block.address(), block.byteSize());
    }
  }

  private MemorySegment blockFor(long at, long size) {
    if (blocks.byteSize() == 0) {
      blocks =
          MemorySegment.ofAddress(
                  Allocations.allocate(stream.context(), MemoryKind.PINNED, 2 * BLOCK))
              .reinterpret(2 * BLOCK);
    }
    return blocks.asSlice(at % (2 * BLOCK), Math.min(BLOCK, size - at));
  }
}
