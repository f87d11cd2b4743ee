package dev.gantry.opencl;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.KernelLimits;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** A kernel with its range and arguments. */
final class OpenClLaunch implements DeviceLaunch {
  private record Setting(long size, @Nullable Pointer value) {}

  private final DriverContext context;
  private final DriverKernel kernel;
  private final Range range;
  private final long[] global;
  private final long @Nullable [] local;
  private final long @Nullable [] offset;
  private final List<Setting> arguments;

  private final Runnable runAndWait;

  OpenClLaunch(DriverContext context, DriverKernel kernel, Range range, List<Argument> arguments) {
    this.context = context;
    this.kernel = kernel;
    this.range = range;
    global = toArray(range.global());
    local = range.local() == null ? null : toArray(range.local());
    offset = range.offset().equals(Size.ZERO) ? null : toArray(range.offset());
    this.arguments = arguments.stream().map(OpenClLaunch::settingOf).toList();
    requireLocalMemory(arguments);

    Consumer<cl_command_queue> submit = queue -> enqueue(queue, null);
    runAndWait = () -> context.runAndWait(submit);
  }

  @Override
  public void run() {
    if (mayDivide()) {
      SignalHandlers.forgivingDivision(runAndWait);
    } else {
      runAndWait.run();
    }
  }

  boolean mayDivide() {
    return kernel.mayDivide();
  }

  void enqueue(cl_command_queue queue, @Nullable cl_event event) {
    synchronized (kernel) {
      if (!kernel.holdsArgumentsOf(this)) {
        kernel.setHolder(null);
        for (int i = 0; i < arguments.size(); i++) {
          int position = i;
          Setting setting = arguments.get(i);
          Calls.check(
              "set an argument",
              () -> CL.clSetKernelArg(kernel.handle(), position, setting.size(), setting.value()));
        }
        kernel.setHolder(this);
      }
      Calls.check(
          "launch the kernel",
          () ->
              CL.clEnqueueNDRangeKernel(
                  queue,
                  kernel.handle(),
                  range.dimensions(),
                  offset,
                  global,
                  local,
                  0,
                  null,
                  event));
    }
  }

  /** Some drivers end the process instead of refusing this. */
  private void requireLocalMemory(List<Argument> given) {

    long needed = kernel.localMemoryBytes();
    for (Argument argument : given) {
      needed +=
          argument instanceof Argument.Local(long byteSize) ? Math.min(byteSize, 1L << 48) : 0;
    }
    KernelLimits.requireLocalMemory(kernel.name(), needed, context.properties());
  }

  private long[] toArray(Size size) {
    return Arrays.copyOf(new long[] {size.x(), size.y(), size.z()}, range.dimensions());
  }

  private static Setting settingOf(Argument argument) {
    return switch (argument) {
      case Argument.Value(Bytes bytes) -> new Setting(bytes.size(), Pointer.to(bytes.toArray()));
      case Argument.Memory(DeviceMemory memory) ->
          new Setting(Sizeof.cl_mem, Pointer.to(((BufferMemory) memory).asArgument()));
      case Argument.Null() -> new Setting(Sizeof.cl_mem, Pointer.to(new long[1]));
      case Argument.Local(long byteSize) -> new Setting(Math.max(byteSize, 1), null);
    };
  }
}
