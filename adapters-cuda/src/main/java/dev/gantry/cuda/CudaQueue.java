package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.CU_EVENT_DEFAULT;
import static org.bytedeco.cuda.global.cudart.cuEventCreate;
import static org.bytedeco.cuda.global.cudart.cuEventDestroy;
import static org.bytedeco.cuda.global.cudart.cuEventElapsedTime;
import static org.bytedeco.cuda.global.cudart.cuEventRecord;
import static org.bytedeco.cuda.global.cudart.cuEventSynchronize;
import static org.bytedeco.cuda.global.cudart.cuStreamSynchronize;

import dev.gantry.domain.GantryException;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.jspecify.annotations.Nullable;

/** A queue on a stream. It times commands by recording an event between each two. */
final class CudaQueue implements DeviceQueue {
  /** The most commands that are timed at once, which bounds the number of events. */
  private static final int WINDOW = 1024;

  private final CudaStream stream;
  private final CudaContext context;
  private final boolean hasDeviceTimes;
  private final List<CUevent_st> events = new ArrayList<>();

  /** The binding reads device times with a function of CUDA 12.8. Before that, the host's serve. */
  CudaQueue(CudaStream stream, boolean hasDeviceTimes) {
    this.stream = stream;
    this.hasDeviceTimes = hasDeviceTimes;
    context = stream.context();
  }

  @Override
  public void run(List<Command> commands, @Nullable Progress progress) {
    try {
      if (progress == null) {
        commands.forEach(stream::submit);
        stream.finish();
        return;
      }
      for (int first = 0; first < commands.size(); first += WINDOW) {
        runTimed(commands.subList(first, Math.min(first + WINDOW, commands.size())), progress);
      }
    } catch (RuntimeException e) {
      stream.drain();
      throw e;
    }
  }

  @Override
  public void close() {
    events.forEach(event -> context.call(() -> cuEventDestroy(event)));
    stream.close();
  }

  private void runTimed(List<Command> commands, Progress progress) {
    long start = System.nanoTime();
    mark(0);
    int submitted = 0;
    try {
      for (Command command : commands) {
        stream.submit(command);
        mark(submitted + 1);
        submitted++;
      }
    } catch (GantryException refusal) {
      // Those before a refused command still run, unless the context is lost.
      if (context.call(() -> cuStreamSynchronize(stream.handle())) == CUDA_SUCCESS) {
        report(submitted, start, progress);
      }
      throw refusal;
    }
    report(submitted, start, progress);
  }

  private void report(int count, long start, Progress progress) {
    long last = start;
    for (int i = 0; i < count; i++) {
      CUevent_st before = events.get(i);
      CUevent_st after = events.get(i + 1);
      context.run("finish a command", () -> cuEventSynchronize(after));
      long now = System.nanoTime();
      progress.finished(
          Duration.ofNanos(hasDeviceTimes ? nanosBetween(before, after) : now - last));
      last = now;
    }
  }

  private long nanosBetween(CUevent_st before, CUevent_st after) {
    float[] milliseconds = new float[1];
    context.run("time a command", () -> cuEventElapsedTime(milliseconds, before, after));
    return Math.round(milliseconds[0] * 1e6);
  }

  private void mark(int position) {
    if (position == events.size()) {
      var event = new CUevent_st();
      context.run("create an event", () -> cuEventCreate(event, CU_EVENT_DEFAULT));
      events.add(event);
    }
    CUevent_st event = events.get(position);
    context.run("record an event", () -> cuEventRecord(event, stream.handle()));
  }
}
