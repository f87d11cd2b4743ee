package dev.gantry.metal;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.ports.MappedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An {@code MTLBuffer} that the host shares with the GPU, or a part of one. Every kind of memory is
 * this, as it is on Apple's own GPUs.
 *
 * @param offset where it starts in the buffer
 * @param gpuAddress what a kernel's pointer to it holds
 */
record MetalMemory(
    long buffer, long offset, long gpuAddress, MemorySegment segment, Runnable release)
    implements MappedMemory {
  private static final long STORAGE_MODE_SHARED = 0;

  /** Metal has no empty buffer, and an atomic operation on a byte takes the word around it. */
  private static final long UNIT = 16;

  /** Metal clears a new buffer. */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static MetalMemory allocate(ObjectiveC objc, long device, long byteSize) {
    return objc.inPool(
        () -> {
          long length = Alignment.roundUp(Math.max(byteSize, 1), UNIT);
          long buffer =
              objc.send(device, "newBufferWithLength:options:", length, STORAGE_MODE_SHARED);
          if (buffer == ObjectiveC.NIL) {
            throw ErrorCode.OUT_OF_MEMORY.error("Metal cannot allocate " + byteSize + " bytes");
          }
          // The arena makes it an exception to use the host's view once the buffer is released.
          Arena arena = Arena.ofShared();
          MemorySegment segment =
              MemorySegment.ofAddress(objc.send(buffer, "contents"))
                  .reinterpret(byteSize, arena, _ -> objc.release(List.of(buffer)));
          return new MetalMemory(buffer, 0, objc.send(buffer, "gpuAddress"), segment, arena::close);
        });
  }

  @Override
  public MetalMemory slice(long at, long byteSize) {
    return new MetalMemory(
        buffer, offset + at, gpuAddress + at, segment.asSlice(at, byteSize), () -> {});
  }

  @Override
  public void close() {
    release.run();
  }
}
