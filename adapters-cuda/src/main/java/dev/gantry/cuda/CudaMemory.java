package dev.gantry.cuda;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.MemoryKind;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Device, pinned or managed memory, or a part of some. */
final class CudaMemory implements DeviceMemory {
  private final Staging staging;
  private final MemoryKind kind;
  private final long address;
  private final long byteSize;
  private final @Nullable MemorySegment host;
  private final Runnable release;

  private CudaMemory(
      Staging staging,
      MemoryKind kind,
      long address,
      long byteSize,
      @Nullable MemorySegment host,
      Runnable release) {
    this.staging = staging;
    this.kind = kind;
    this.address = address;
    this.byteSize = byteSize;
    this.host = host;
    this.release = release;
  }

  /** Returns memory that is not yet cleared. */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static CudaMemory allocate(CudaSession session, MemoryKind kind, long byteSize) {
    CudaContext context = session.context();
    // The driver refuses a size of zero.
    long address = Allocations.allocate(context, kind, Math.max(byteSize, 1));
    Runnable free = () -> Allocations.free(context, kind, address);
    if (kind == MemoryKind.DEVICE) {
      return new CudaMemory(session.staging(), kind, address, byteSize, null, free);
    }
    // The arena makes it an exception to use the host's view once the memory is freed.
    Arena arena = Arena.ofShared();
    MemorySegment host =
        MemorySegment.ofAddress(address).reinterpret(byteSize, arena, _ -> free.run());
    return new CudaMemory(session.staging(), kind, address, byteSize, host, arena::close);
  }

  static CudaMemory borrow(CudaSession session, long address, long byteSize) {
    if (byteSize > 0) {
      Allocations.requireWithinOne(session.context(), address, byteSize);
    }
    return viewOf(session, address, byteSize);
  }

  static CudaMemory viewOf(CudaSession session, long address, long byteSize) {
    return new CudaMemory(session.staging(), MemoryKind.DEVICE, address, byteSize, null, () -> {});
  }

  static long addressOf(DeviceMemory memory) {
    return ((CudaMemory) memory).address;
  }

  @Override
  public long byteSize() {
    return byteSize;
  }

  @Override
  public void write(long offset, MemorySegment source) {
    if (kind == MemoryKind.PINNED) {
      MemorySegment.copy(source, 0, requireNonNull(host), offset, source.byteSize());
    } else {
      staging.write(source, address + offset);
    }
  }

  @Override
  public void read(long offset, MemorySegment destination) {
    if (kind == MemoryKind.PINNED) {
      MemorySegment.copy(requireNonNull(host), offset, destination, 0, destination.byteSize());
    } else {
      staging.read(address + offset, destination);
    }
  }

  @Override
  public DeviceMemory slice(long offset, long byteSize) {
    return new CudaMemory(
        staging,
        kind,
        address + offset,
        byteSize,
        host == null ? null : host.asSlice(offset, byteSize),
        () -> {});
  }

  @Override
  public Optional<MemorySegment> hostView() {
    return Optional.ofNullable(host);
  }

  @Override
  public OptionalLong address() {
    return OptionalLong.of(address);
  }

  @Override
  public void close() {
    release.run();
  }
}
