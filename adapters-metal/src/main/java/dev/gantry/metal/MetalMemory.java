package dev.gantry.metal;

import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * An {@code MTLBuffer} that the host shares with the GPU, or a part of one. Every kind of memory is
 * this, as it is on Apple's own GPUs.
 *
 * @param offset where it starts in the buffer
 * @param gpuAddress what a kernel's pointer to it holds
 */
record MetalMemory(
    long buffer, long offset, long gpuAddress, MemorySegment contents, Runnable release)
    implements DeviceMemory {
  private static final long STORAGE_MODE_SHARED = 0;

  /** Metal has no empty buffer, and an atomic operation on a byte takes the word around it. */
  private static final long UNIT = 16;

  /** Metal clears a new buffer. */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static MetalMemory allocate(ObjectiveC objc, long device, long byteSize) {
    return objc.inPool(
        () -> {
          long length = Math.ceilDiv(Math.max(byteSize, 1), UNIT) * UNIT;
          long buffer =
              objc.send(device, "newBufferWithLength:options:", length, STORAGE_MODE_SHARED);
          if (buffer == ObjectiveC.NIL) {
            throw ErrorCode.OUT_OF_MEMORY.error("Metal cannot allocate " + byteSize + " bytes");
          }
          // The arena makes it an exception to use the host's view once the buffer is released.
          Arena arena = Arena.ofShared();
          MemorySegment contents =
              MemorySegment.ofAddress(objc.send(buffer, "contents"))
                  .reinterpret(byteSize, arena, _ -> objc.release(List.of(buffer)));
          return new MetalMemory(
              buffer, 0, objc.send(buffer, "gpuAddress"), contents, arena::close);
        });
  }

  @Override
  public long byteSize() {
    return contents.byteSize();
  }

  @Override
  public void write(long at, MemorySegment source) {
    contents.asSlice(at).copyFrom(source);
  }

  @Override
  public void read(long at, MemorySegment destination) {
    destination.copyFrom(contents.asSlice(at, destination.byteSize()));
  }

  @Override
  public MetalMemory slice(long at, long byteSize) {
    return new MetalMemory(
        buffer, offset + at, gpuAddress + at, contents.asSlice(at, byteSize), () -> {});
  }

  @Override
  public Optional<MemorySegment> hostView() {
    return Optional.of(contents);
  }

  @Override
  public void close() {
    release.run();
  }
}
