package dev.gantry.standin.cuda;

import static dev.gantry.standin.cuda.Refusal.Code.INVALID_HANDLE;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_VALUE;
import static dev.gantry.standin.cuda.Refusal.Code.NOT_READY;
import static dev.gantry.standin.cuda.Refusal.Code.STREAM_CAPTURE_UNSUPPORTED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Streams, events and graphs. Work runs as late as it may, so a missing wait gives a wrong result.
 */
final class StandInStreams {
  private static final int NON_BLOCKING = 1;

  private static final class Lane {
    final Deque<Runnable> pending = new ArrayDeque<>();
    int flags;
    List<Runnable> captured;
  }

  private static final class Marker {
    Lane lane;
    long nanos;
  }

  private record Graph(List<Runnable> work) {}

  private record Executable(List<Runnable> work) {}

  private final StandInDevice device;
  private final Lane legacy = new Lane();

  StandInStreams(StandInDevice device) {
    this.device = device;
  }

  void enqueue(long stream, Runnable work) {
    Lane lane = laneOf(stream);
    (lane.captured != null ? lane.captured : lane.pending).add(work);
  }

  void cuStreamCreate(MemorySegment result, int flags) {
    INVALID_VALUE.unless(flags == 0 || flags == NON_BLOCKING, "the flags must be known");
    var lane = new Lane();
    lane.flags = flags;
    result.set(JAVA_LONG, 0, device.add(lane));
  }

  void cuStreamDestroy_v2(long stream) {
    Lane lane = device.remove(stream, Lane.class);
    INVALID_VALUE.unless(
        lane.pending.isEmpty() && lane.captured == null, "work must be waited for");
  }

  void cuStreamSynchronize(long stream) {
    STREAM_CAPTURE_UNSUPPORTED.unless(
        laneOf(stream).captured == null, "a capturing stream cannot be waited for");
    runUntil(laneOf(stream), () -> false);
  }

  void cuEventCreate(MemorySegment result, int flags) {
    INVALID_VALUE.unless(flags == 0, "an event must keep its time");
    result.set(JAVA_LONG, 0, device.add(new Marker()));
  }

  void cuEventDestroy_v2(long event) {
    device.remove(event, Marker.class);
  }

  void cuEventRecord(long event, long stream) {
    Marker marker = device.get(event, Marker.class);
    marker.lane = laneOf(stream);
    marker.nanos = 0;
    enqueue(stream, () -> marker.nanos = System.nanoTime());
  }

  void cuEventSynchronize(long event) {
    Marker marker = recorded(event);
    runUntil(marker.lane, () -> marker.nanos != 0);
  }

  void cuEventElapsedTime_v2(MemorySegment result, long start, long end) {
    NOT_READY.unless(
        recorded(start).nanos != 0 && recorded(end).nanos != 0, "both events must be complete");
    result.set(JAVA_FLOAT, 0, (recorded(end).nanos - recorded(start).nanos) / 1e6f);
  }

  void cuStreamBeginCapture_v2(long stream, int mode) {
    Lane lane = laneOf(stream);
    STREAM_CAPTURE_UNSUPPORTED.unless(
        lane.flags == NON_BLOCKING && mode != 0 && lane.captured == null,
        "a capture must not forbid the calls of other threads");
    lane.captured = new ArrayList<>();
  }

  void cuStreamEndCapture(long stream, MemorySegment result) {
    Lane lane = laneOf(stream);
    result.set(JAVA_LONG, 0, device.add(new Graph(List.copyOf(lane.captured))));
    lane.captured = null;
  }

  void cuGraphInstantiateWithFlags(MemorySegment result, long graph, long flags) {
    INVALID_VALUE.unless(flags == 0, "the flags must be known");
    result.set(JAVA_LONG, 0, device.add(new Executable(device.get(graph, Graph.class).work())));
  }

  void cuGraphLaunch(long executable, long stream) {
    STREAM_CAPTURE_UNSUPPORTED.unless(
        laneOf(stream).captured == null, "a graph cannot be launched in a capture");
    device.get(executable, Executable.class).work().forEach(work -> enqueue(stream, work));
  }

  void cuGraphDestroy(long graph) {
    device.remove(graph, Graph.class);
  }

  void cuGraphExecDestroy(long executable) {
    device.remove(executable, Executable.class);
  }

  private Lane laneOf(long stream) {
    return stream == 0 ? legacy : device.get(stream, Lane.class);
  }

  private Marker recorded(long event) {
    Marker marker = device.get(event, Marker.class);
    INVALID_HANDLE.unless(marker.lane != null, "the event must have been recorded");
    return marker;
  }

  private void runUntil(Lane lane, BooleanSupplier done) {
    try {
      while (!lane.pending.isEmpty() && !done.getAsBoolean()) {
        lane.pending.remove().run();
      }
    } catch (Refusal refusal) {
      device.fault = refusal;
      throw refusal;
    }
  }
}
