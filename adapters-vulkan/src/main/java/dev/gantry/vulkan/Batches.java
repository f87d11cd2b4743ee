package dev.gantry.vulkan;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceRecording;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs commands on a device. Its queues are all served from here, by batches that are reused. */
final class Batches implements AutoCloseable {
  private final LogicalDevice device;
  private final Lender<Batch> batches;

  /** A batch of its own. Replays take turns, as they share the status of each launch. */
  private record Recording(Batch batch) implements DeviceRecording {
    @Override
    public void close() {
      batch.close();
    }
  }

  Batches(LogicalDevice device) {
    this.device = device;
    batches = new Lender<>(() -> new Batch(device), Batch::close);
  }

  /** Runs one piece of work. If it is what the batch last ran, it is not recorded again. */
  void run(Work work) {
    batches.lend(
        batch -> {
          if (!batch.holdsOnly(work)) {
            batch.record(List.of(work), false);
          }
          batch.run(null);
        });
  }

  void run(List<Command> commands, DeviceQueue.@Nullable Progress progress) {
    List<Work> ready = new ArrayList<>();
    for (Command command : commands) {
      if (command instanceof Command.Replay(Recording(Batch batch))) {
        flush(ready, progress);
        synchronized (batch) {
          batch.run(progress);
        }
      } else {
        ready.add(workOf(command));
        if (ready.size() == Batch.MAX_TIMED) {
          flush(ready, progress);
        }
      }
    }
    flush(ready, progress);
  }

  DeviceRecording record(List<Command> commands) {
    var batch = new Batch(device);
    List<Work> steps = commands.stream().map(Batches::workOf).toList();
    try {
      batch.record(List.of(whole -> steps.forEach(whole::add)), true);
      return new Recording(batch);
    } catch (RuntimeException e) {
      batch.close();
      throw e;
    }
  }

  @Override
  public void close() {
    batches.close();
  }

  private void flush(List<Work> ready, DeviceQueue.@Nullable Progress progress) {
    if (ready.size() == 1 && progress == null) {
      run(ready.getFirst());
    } else if (!ready.isEmpty()) {
      batches.lend(
          batch -> {
            batch.record(ready, progress != null);
            batch.run(progress);
          });
    }
    ready.clear();
  }

  private static Work workOf(Command command) {
    return switch (command) {
      case Command.Launch(DeviceLaunch launch) -> (Work) launch;
      case Command.Copy(DeviceMemory source, DeviceMemory destination) ->
          batch -> batch.copy(Span.of(source), Span.of(destination));
      case Command.Fill(DeviceMemory memory, Bytes pattern) ->
          batch -> batch.fill(Span.of(memory), pattern);
      case Command.Replay _ -> throw ErrorCode.INTERNAL.error("a recording cannot hold a replay");
    };
  }
}
