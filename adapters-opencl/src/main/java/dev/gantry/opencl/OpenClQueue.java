package dev.gantry.opencl;

import dev.gantry.domain.Bytes;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceQueue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** An in-order command queue, whose events give the times. */
final class OpenClQueue implements DeviceQueue {
  private final cl_command_queue queue;

  /** The events of each command that is submitted and not yet reported. */
  private final Deque<List<cl_event>> submitted = new ArrayDeque<>();

  OpenClQueue(DriverContext context) {
    queue = context.newQueue(CL.CL_QUEUE_PROFILING_ENABLE);
  }

  @Override
  public void run(List<Command> commands, @Nullable Progress progress) {
    Runnable work =
        () -> {
          try {
            commands.forEach(command -> submit(command, progress));
          } finally {
            drain(progress);
          }
        };
    if (commands.stream()
        .anyMatch(
            command ->
                command instanceof Command.Launch(OpenClLaunch launch) && launch.mayDivide())) {
      SignalHandlers.forgivingDivision(work);
    } else {
      work.run();
    }
  }

  @Override
  public void close() {
    CL.clReleaseCommandQueue(queue);
  }

  private void submit(Command command, @Nullable Progress progress) {
    List<cl_event> events = new ArrayList<>();
    Supplier<@Nullable cl_event> event = () -> progress == null ? null : added(events);
    switch (command) {
      case Command.Launch(OpenClLaunch launch) -> launch.enqueue(queue, event.get());
      case Command.Fill(BufferMemory memory, Bytes pattern) ->
          memory.enqueueFill(queue, pattern, event.get());
      case Command.Copy(BufferMemory from, BufferMemory to) ->
          from.enqueueCopy(queue, to, event.get());
      case Command.Copy(PinnedMemory from, BufferMemory to) ->
          to.enqueueWrite(queue, 0, from.segment(), event);
      case Command.Copy(BufferMemory from, PinnedMemory to) ->
          from.enqueueRead(queue, 0, to.segment(), event);
      default -> {
        drain(progress);
        DeviceQueue.onHost().run(List.of(command), progress);
        return;
      }
    }
    submitted.add(events);
  }

  private static cl_event added(List<cl_event> events) {
    events.add(new cl_event());
    return events.getLast();
  }

  /** Reports each command as it ends. Whatever happens, the device is idle afterwards. */
  private void drain(@Nullable Progress progress) {
    try {
      if (progress != null) {
        Calls.await(() -> CL.clFlush(queue));
        submitted.forEach(events -> progress.finished(timeOf(events)));
      }
    } finally {
      submitted.forEach(events -> events.forEach(CL::clReleaseEvent));
      submitted.clear();
      Calls.await(() -> CL.clFinish(queue));
    }
  }

  private static Duration timeOf(List<cl_event> events) {
    Calls.await(() -> CL.clWaitForEvents(1, new cl_event[] {events.getLast()}));
    return Duration.ofNanos(
        Math.max(
            clock(events.getLast(), CL.CL_PROFILING_COMMAND_END)
                - clock(events.getFirst(), CL.CL_PROFILING_COMMAND_START),
            0));
  }

  private static long clock(cl_event event, int moment) {
    long[] nanos = {0};
    Calls.check(
        "time a command",
        () -> CL.clGetEventProfilingInfo(event, moment, Long.BYTES, Pointer.to(nanos), null));
    return nanos[0];
  }
}
