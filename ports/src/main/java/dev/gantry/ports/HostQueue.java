package dev.gantry.ports;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.Pinning;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queue of a device that has none of its own: the calling thread runs each command. */
final class HostQueue implements DeviceQueue {
  private static final int CHUNK = 1 << 16;

  @Override
  public void run(List<Command> commands, @Nullable Progress progress) {
    for (Command command : commands) {
      long start = progress == null ? 0 : System.nanoTime();
      switch (command) {
        case Command.Launch(DeviceLaunch launch) -> launch.run();
        case Command.Copy(DeviceMemory source, DeviceMemory destination) ->
            Pinning.access(() -> copy(source, destination));
        case Command.Fill(DeviceMemory memory, Bytes pattern) ->
            Pinning.access(() -> fill(memory, pattern));
        case Command.Replay _ ->
            throw ErrorCode.INTERNAL.error("a device that makes recordings needs its own queue");
      }
      if (progress != null) {
        progress.finished(Duration.ofNanos(System.nanoTime() - start));
      }
    }
  }

  private static void copy(DeviceMemory source, DeviceMemory destination) {
    Optional<MemorySegment> view = source.hostView();
    if (view.isPresent()) {
      destination.write(0, view.get());
      return;
    }
    MemorySegment chunk = MemorySegment.ofArray(new byte[CHUNK]);
    for (long at = 0; at < source.byteSize(); at += CHUNK) {
      MemorySegment part = chunk.asSlice(0, Math.min(CHUNK, source.byteSize() - at));
      source.read(at, part);
      destination.write(at, part);
    }
  }

  private static void fill(DeviceMemory memory, Bytes pattern) {
    byte[] unit = pattern.toArray();
    Optional<MemorySegment> view = memory.hostView();
    if (view.isPresent() && unit.length == 1) {
      view.get().fill(unit[0]);
      return;
    }
    byte[] chunk = new byte[(int) Math.min(CHUNK, memory.byteSize())];
    System.arraycopy(unit, 0, chunk, 0, unit.length);
    for (int filled = unit.length; filled < chunk.length; filled *= 2) {
      System.arraycopy(chunk, 0, chunk, filled, Math.min(filled, chunk.length - filled));
    }
    for (long at = 0; at < memory.byteSize(); at += CHUNK) {
      memory.write(
          at, MemorySegment.ofArray(chunk).asSlice(0, Math.min(CHUNK, memory.byteSize() - at)));
    }
  }
}
