package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_buffer_region;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** An OpenCL buffer, or a part of one. */
final class BufferMemory implements DeviceMemory {
  /** JOCL reaches native memory through a {@link ByteBuffer}, which is smaller than 2 GiB. */
  static final long MAX_VIEW = 1L << 30;

  private final DriverContext context;
  private final cl_mem buffer;
  private final long offset;
  private final long byteSize;
  private final @Nullable MemorySegment view;
  private final Runnable free;
  private @Nullable cl_mem subBuffer;

  private BufferMemory(
      DriverContext context,
      cl_mem buffer,
      long offset,
      long byteSize,
      @Nullable MemorySegment view,
      Runnable free) {
    this.context = context;
    this.buffer = buffer;
    this.offset = offset;
    this.byteSize = byteSize;
    this.view = view;
    this.free = free;
  }

  static BufferMemory allocate(DriverContext context, long byteSize) {
    cl_mem buffer = create(context, CL.CL_MEM_READ_WRITE, byteSize, null);
    var memory =
        new BufferMemory(context, buffer, 0, byteSize, null, () -> CL.clReleaseMemObject(buffer));
    try {
      if (byteSize > 0) {
        // A driver may wait for the first use to find that it has no room.
        Bytes zero = Bytes.copyOf(new byte[(int) Math.min(Long.lowestOneBit(byteSize), 16)]);
        context.runAndWait(queue -> memory.enqueueFill(queue, zero, null));
      }
      return memory;
    } catch (RuntimeException e) {
      memory.close();
      throw e;
    }
  }

  /** A buffer that is made over shared virtual memory uses that memory as its storage. */
  static BufferMemory allocateShared(DriverContext context, long byteSize) {
    Pointer shared =
        CL.clSVMAlloc(
            context.handle(),
            CL.CL_MEM_READ_WRITE | CL.CL_MEM_SVM_FINE_GRAIN_BUFFER,
            Math.max(byteSize, 1),
            0);
    if (shared == null || shared.getNativePointer() == 0) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "the OpenCL driver cannot allocate " + byteSize + " bytes of shared memory");
    }
    MemorySegment start = MemorySegment.ofAddress(shared.getNativePointer());
    try {
      cl_mem buffer =
          create(context, CL.CL_MEM_USE_HOST_PTR, byteSize, pointerTo(start.reinterpret(1)));
      return new BufferMemory(
          context,
          buffer,
          0,
          byteSize,
          start.reinterpret(byteSize).fill((byte) 0),
          () -> {
            CL.clReleaseMemObject(buffer);
            CL.clSVMFree(context.handle(), shared);
          });
    } catch (RuntimeException e) {
      CL.clSVMFree(context.handle(), shared);
      throw e;
    }
  }

  static cl_mem create(DriverContext context, long flags, long byteSize, @Nullable Pointer host) {
    return Calls.create(
        "allocate " + byteSize + " bytes",
        status -> CL.clCreateBuffer(context.handle(), flags, Math.max(byteSize, 1), host, status));
  }

  @Override
  public long byteSize() {
    return byteSize;
  }

  @Override
  public void write(long at, MemorySegment source) {
    if (view != null) {
      view.asSlice(at).copyFrom(source);
    } else {
      context.runAndWait(queue -> enqueueWrite(queue, at, source, () -> null));
    }
  }

  @Override
  public void read(long at, MemorySegment destination) {
    if (view != null) {
      destination.copyFrom(view.asSlice(at, destination.byteSize()));
    } else {
      context.runAndWait(queue -> enqueueRead(queue, at, destination, () -> null));
    }
  }

  @Override
  public DeviceMemory slice(long at, long size) {
    return new BufferMemory(
        context, buffer, offset + at, size, view == null ? null : view.asSlice(at, size), () -> {});
  }

  @Override
  public Optional<MemorySegment> hostView() {
    return Optional.ofNullable(view);
  }

  @Override
  public synchronized void close() {
    if (subBuffer != null) {
      CL.clReleaseMemObject(subBuffer);
    }
    free.run();
  }

  /** Only a kernel needs a sub-buffer, which unlike a copy cannot start at just any byte. */
  synchronized cl_mem asArgument() {
    if (offset == 0 || byteSize == 0) {
      return buffer;
    }
    if (subBuffer == null) {
      subBuffer =
          Calls.create(
              "make a slice",
              status ->
                  CL.clCreateSubBuffer(
                      buffer,
                      0,
                      CL.CL_BUFFER_CREATE_TYPE_REGION,
                      new cl_buffer_region(offset, byteSize),
                      status));
    }
    return subBuffer;
  }

  void enqueueFill(cl_command_queue queue, Bytes pattern, @Nullable cl_event event) {
    Calls.check(
        "fill a buffer",
        () ->
            CL.clEnqueueFillBuffer(
                queue,
                buffer,
                Pointer.to(pattern.toArray()),
                pattern.size(),
                offset,
                byteSize,
                0,
                null,
                event));
  }

  void enqueueCopy(cl_command_queue queue, BufferMemory to, @Nullable cl_event event) {
    Calls.check(
        "copy a buffer",
        () ->
            CL.clEnqueueCopyBuffer(
                queue, buffer, to.buffer, offset, to.offset, byteSize, 0, null, event));
  }

  /** The heap can move, so a transfer from or to it is finished when this returns. */
  void enqueueWrite(
      cl_command_queue queue, long at, MemorySegment source, Supplier<@Nullable cl_event> events) {
    inParts(
        source,
        (start, part) ->
            CL.clEnqueueWriteBuffer(
                queue,
                buffer,
                !part.isNative(),
                offset + at + start,
                part.byteSize(),
                pointerTo(part),
                0,
                null,
                events.get()));
  }

  void enqueueRead(
      cl_command_queue queue,
      long at,
      MemorySegment destination,
      Supplier<@Nullable cl_event> events) {
    inParts(
        destination,
        (start, part) ->
            CL.clEnqueueReadBuffer(
                queue,
                buffer,
                !part.isNative(),
                offset + at + start,
                part.byteSize(),
                pointerTo(part),
                0,
                null,
                events.get()));
  }

  private static void inParts(MemorySegment host, ToIntBiFunction<Long, MemorySegment> transfer) {
    for (long start = 0; start < host.byteSize(); start += MAX_VIEW) {
      long from = start;
      MemorySegment part = host.asSlice(from, Math.min(MAX_VIEW, host.byteSize() - from));
      Calls.check("copy from or to the host", () -> transfer.applyAsInt(from, part));
    }
  }

  private static Pointer pointerTo(MemorySegment host) {
    if (host.isNative()) {
      // JOCL may hold the view on another thread, which the caller's scope would not allow.
      return Pointer.to(
          MemorySegment.ofAddress(host.address()).reinterpret(host.byteSize()).asByteBuffer());
    }
    return switch (host.heapBase().orElse(null)) {
      case byte[] array -> Pointer.to(array).withByteOffset(host.address());
      case char[] array -> Pointer.to(array).withByteOffset(host.address());
      case short[] array -> Pointer.to(array).withByteOffset(host.address());
      case int[] array -> Pointer.to(array).withByteOffset(host.address());
      case long[] array -> Pointer.to(array).withByteOffset(host.address());
      case float[] array -> Pointer.to(array).withByteOffset(host.address());
      case double[] array -> Pointer.to(array).withByteOffset(host.address());
      // A read-only segment hides its array, and is only ever a source.
      case null, default -> Pointer.to(host.toArray(JAVA_BYTE));
    };
  }
}
