package dev.gantry.metal;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code MTLCommandQueue}, for launches. The host does the copies and fills between them: all
 * memory is shared, and a Mac's blit encoder takes only whole words.
 */
final class MetalQueue implements DeviceQueue {
  /** The number of command buffers that a queue can have under way. */
  private static final int WINDOW = 64;

  private static final long STATUS_COMPLETED = 4;

  /** How a command buffer ended. */
  private record Outcome(Duration time, @Nullable GantryException failure) {}

  private final MetalSession session;
  private final ObjectiveC objc;
  private final long queue;
  private final DeviceQueue host = DeviceQueue.onHost();
  private MetalMemory scratch;

  MetalQueue(MetalSession session) {
    this.session = session;
    objc = session.objc();
    scratch = session.allocate(MemoryKind.SHARED, WINDOW * (long) ShaderAbi.ALIGNMENT);
    queue = objc.inPool(() -> objc.send(session.device(), "newCommandQueue"));
    if (queue == ObjectiveC.NIL) {
      scratch.close();
      throw ErrorCode.OUT_OF_MEMORY.error("Metal cannot create another command queue");
    }
  }

  @Override
  public void run(List<Command> commands, @Nullable Progress progress) {
    List<MetalLaunch> launches = new ArrayList<>();
    for (Command command : commands) {
      if (command instanceof Command.Launch(MetalLaunch launch)) {
        launches.add(launch);
        if (launches.size() == WINDOW) {
          flush(launches, progress);
        }
      } else {
        flush(launches, progress);
        host.run(List.of(command), progress);
      }
    }
    flush(launches, progress);
  }

  @Override
  public void close() {
    scratch.close();
    objc.release(List.of(queue));
  }

  /** Metal times only whole command buffers, so launches share one unless they are to be timed. */
  private void flush(List<MetalLaunch> launches, @Nullable Progress progress) {
    if (launches.isEmpty()) {
      return;
    }
    List<MetalMemory> shares = shareScratch(launches);
    int together = progress == null ? launches.size() : 1;
    List<Outcome> outcomes =
        objc.inPool(
            () -> {
              List<Long> buffers = new ArrayList<>();
              for (int first = 0; first < launches.size(); first += together) {
                buffers.add(
                    commit(
                        launches.subList(first, first + together),
                        shares.subList(first, first + together)));
              }
              return IntStream.range(0, buffers.size())
                  .mapToObj(
                      i ->
                          await(buffers.get(i), launches.subList(i * together, (i + 1) * together)))
                  .toList();
            });
    for (int i = 0; i < launches.size(); i++) {
      Outcome outcome = outcomes.get(i / together);
      if (outcome.failure() != null) {
        throw outcome.failure();
      }
      launches.get(i).check(shares.get(i));
      if (progress != null) {
        progress.finished(outcome.time());
      }
    }
    launches.clear();
  }

  private List<MetalMemory> shareScratch(List<MetalLaunch> launches) {
    long needed = launches.stream().mapToLong(MetalLaunch::scratchBytes).sum();
    if (needed > scratch.byteSize()) {
      MetalMemory larger = session.allocate(MemoryKind.SHARED, needed);
      scratch.close();
      scratch = larger;
    }
    scratch.segment().asSlice(0, needed).fill((byte) 0);
    List<MetalMemory> shares = new ArrayList<>();
    long at = 0;
    for (MetalLaunch launch : launches) {
      shares.add(scratch.slice(at, launch.scratchBytes()));
      at += launch.scratchBytes();
    }
    return shares;
  }

  /** An encoder runs its dispatches one after another, unless it is made for concurrent ones. */
  private long commit(List<MetalLaunch> launches, List<MetalMemory> shares) {
    long buffer = objc.send(queue, "commandBuffer");
    long encoder = objc.send(buffer, "computeCommandEncoder");
    try {
      for (int i = 0; i < launches.size(); i++) {
        launches.get(i).encode(encoder, shares.get(i));
      }
    } finally {
      objc.send(encoder, "endEncoding");
    }
    objc.send(buffer, "commit");
    return buffer;
  }

  private Outcome await(long buffer, List<MetalLaunch> launches) {
    objc.send(buffer, "waitUntilCompleted");
    if (objc.send(buffer, "status") == STATUS_COMPLETED) {
      double seconds =
          objc.sendForDouble(buffer, "GPUEndTime") - objc.sendForDouble(buffer, "GPUStartTime");
      return new Outcome(Duration.ofNanos(Math.max(0, Math.round(seconds * 1e9))), null);
    }
    long error = objc.send(buffer, "error");
    String kernels =
        launches.stream().map(MetalLaunch::kernel).distinct().collect(joining("' or '"));
    return new Outcome(
        Duration.ZERO,
        codeOf(objc.send(error, "code"))
            .error("Metal cannot run kernel '" + kernels + "': " + objc.describe(error)));
  }

  /** Takes an {@code MTLCommandBufferError}. */
  private static ErrorCode codeOf(long error) {
    return switch ((int) error) {
      case 4, 7, 11 -> ErrorCode.DEVICE_LOST; // access revoked, not permitted, device removed
      case 8 -> ErrorCode.OUT_OF_MEMORY;
      default -> ErrorCode.KERNEL_FAILED;
    };
  }
}
