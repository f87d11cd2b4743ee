package dev.gantry.opencl;

import dev.gantry.domain.Size;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/** A kernel object. It holds one set of arguments at a time, so launches lock it to submit. */
final class DriverKernel {

  private final cl_kernel handle;
  private final cl_device_id device;
  private final String name;
  private final boolean mayDivide;
  private final long localMemoryBytes;

  private @Nullable Object holder;

  DriverKernel(cl_kernel handle, cl_device_id device, boolean mayDivide) {
    this.handle = handle;
    this.device = device;
    this.mayDivide = mayDivide;
    name = Calls.text(query(CL.CL_KERNEL_FUNCTION_NAME));
    localMemoryBytes = Calls.number(groupQuery(CL.CL_KERNEL_LOCAL_MEM_SIZE));
  }

  cl_kernel handle() {
    return handle;
  }

  String name() {
    return name;
  }

  boolean mayDivide() {
    return mayDivide;
  }

  /** Returns the size of the local variables that it declares. */
  long localMemoryBytes() {
    return localMemoryBytes;
  }

  long maxGroupSize() {
    return Calls.number(groupQuery(CL.CL_KERNEL_WORK_GROUP_SIZE));
  }

  @Nullable Size requiredLocalSize() {
    Size size = Calls.size(groupQuery(CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    return size.min() == 0 ? null : size;
  }

  int parameterCount() {
    return (int) Calls.number(query(CL.CL_KERNEL_NUM_ARGS));
  }

  Calls.Query parameterQuery(int position, int what) {
    return (size, value, needed) ->
        CL.clGetKernelArgInfo(handle, position, what, size, value, needed);
  }

  boolean holdsArgumentsOf(Object launch) {
    return launch.equals(holder);
  }

  void setHolder(@Nullable Object launch) {
    holder = launch;
  }

  private Calls.Query query(int what) {
    return (size, value, needed) -> CL.clGetKernelInfo(handle, what, size, value, needed);
  }

  private Calls.Query groupQuery(int what) {
    return (size, value, needed) ->
        CL.clGetKernelWorkGroupInfo(handle, device, what, size, value, needed);
  }
}
