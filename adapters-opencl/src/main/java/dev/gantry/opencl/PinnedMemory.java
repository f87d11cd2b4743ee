package dev.gantry.opencl;

import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.MappedMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;

/**
 * Host memory that the driver has allocated, and so can copy from directly. It is a buffer that
 * stays mapped, and commands name only the mapping.
 */
record PinnedMemory(MemorySegment segment, Runnable free) implements MappedMemory {
  static PinnedMemory allocate(DriverContext context, long byteSize) {
    cl_mem buffer = BufferMemory.create(context, CL.CL_MEM_ALLOC_HOST_PTR, byteSize, null);
    try {
      ByteBuffer[] mapping = new ByteBuffer[1];
      context.runAndWait(queue -> mapping[0] = map(queue, buffer, byteSize));
      return new PinnedMemory(
          MemorySegment.ofAddress(MemorySegment.ofBuffer(mapping[0]).address())
              .reinterpret(byteSize)
              .fill((byte) 0),
          () -> {
            context.runAndWait(
                queue -> CL.clEnqueueUnmapMemObject(queue, buffer, mapping[0], 0, null, null));
            CL.clReleaseMemObject(buffer);
          });
    } catch (RuntimeException e) {
      CL.clReleaseMemObject(buffer);
      throw e;
    }
  }

  private static ByteBuffer map(cl_command_queue queue, cl_mem buffer, long byteSize) {
    if (byteSize > Integer.MAX_VALUE) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "a pinned buffer on an OpenCL device must be smaller than 2 GiB; use several");
    }
    return Calls.create(
        "map " + byteSize + " bytes",
        status ->
            CL.clEnqueueMapBuffer(
                queue,
                buffer,
                true,
                CL.CL_MAP_READ | CL.CL_MAP_WRITE,
                0,
                Math.max(byteSize, 1),
                0,
                null,
                null,
                status));
  }

  @Override
  public DeviceMemory slice(long offset, long byteSize) {
    return new PinnedMemory(segment.asSlice(offset, byteSize), () -> {});
  }

  @Override
  public void close() {
    free.run();
  }
}
