package dev.gantry.opencl;

import dev.gantry.domain.DeviceProperties;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/** An OpenCL context of one device, with the queues that threads borrow to run one thing. */
final class DriverContext implements AutoCloseable {
  private final DriverDevice device;
  private final DeviceProperties properties;
  private final cl_context handle;
  private final Deque<cl_command_queue> idle = new ConcurrentLinkedDeque<>();

  DriverContext(DriverDevice device) {
    this.device = device;
    properties = device.properties();
    var platform = new cl_context_properties();
    platform.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform());
    Supplier<cl_context> create =
        () ->
            Calls.create(
                "open " + device.name(),
                status ->
                    CL.clCreateContext(
                        platform, 1, new cl_device_id[] {device.id()}, null, null, status));
    // A CPU driver may start its compiler here. A GPU's may need rights that such a thread lacks.
    handle =
        properties.type() == DeviceProperties.Type.CPU
            ? CompilerThread.call("its runtime", create)
            : SignalHandlers.keptDuring(create);
  }

  DriverDevice device() {
    return device;
  }

  DeviceProperties properties() {
    return properties;
  }

  cl_context handle() {
    return handle;
  }

  @SuppressWarnings("deprecation") // Its successor is not in OpenCL 1.2.
  cl_command_queue newQueue(long flags) {
    return Calls.create(
        "make a queue", status -> CL.clCreateCommandQueue(handle, device.id(), flags, status));
  }

  /** Lets some code submit commands, and waits for them. */
  void runAndWait(Consumer<cl_command_queue> submit) {
    cl_command_queue queue = Objects.requireNonNullElseGet(idle.poll(), () -> newQueue(0));
    try {
      submit.accept(queue);
    } finally {
      Calls.await(() -> CL.clFinish(queue));
      idle.push(queue);
    }
  }

  @Override
  public void close() {
    idle.forEach(CL::clReleaseCommandQueue);
    CL.clReleaseContext(handle);
  }
}
