package dev.gantry;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.invoke.ValueEncoding;
import dev.gantry.lifetime.Guard;
import dev.gantry.ports.Command;
import dev.gantry.profile.Activity;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked request to a device: its commands, and then whatever the host must do.
 *
 * @param guard holds what the commands use
 * @param onHost runs once the commands have succeeded, before anything later on its queue starts
 * @param activity what the timeline shows for it, if anything
 */
record Work(
    Device device,
    Guard guard,
    List<Command> commands,
    @Nullable Runnable onHost,
    @Nullable Activity activity) {
  Work(Device device, Guard guard, List<Command> commands, @Nullable Runnable onHost) {
    this(device, guard, commands, onHost, null);
  }

  static Work onHost(Device device, Guard guard, Runnable action) {
    return new Work(device, guard, List.of(), action);
  }

  static Work copy(Buffer source, Buffer destination) {
    if (source.byteSize() != destination.byteSize()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "cannot copy " + source + " to " + destination + "; take a slice of the larger one");
    }
    if (source.overlaps(destination)) {
      throw ErrorCode.INVALID_ARGUMENT.error("cannot copy between overlapping parts of a buffer");
    }
    source.device().requireOwn(destination.device(), "the destination");
    return new Work(
            source.device(),
            Guard.all(List.of(source.lifetime(), destination.lifetime())),
            unlessEmpty(source, new Command.Copy(source.memory(), destination.memory())),
            null)
        .copying("copy", source.byteSize());
  }

  static Work fill(Buffer buffer, Object value) {
    ScalarType type = buffer.type().orElse(ScalarType.UCHAR);
    Bytes pattern =
        ValueEncoding.encode(type, value)
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "to fill "
                            + buffer
                            + ", expected "
                            + ValueEncoding.expected(type)
                            + ", but got "
                            + ValueEncoding.describe(value)));
    return new Work(
            buffer.device(),
            buffer.lifetime(),
            unlessEmpty(buffer, new Command.Fill(buffer.memory(), shortest(pattern))),
            null)
        .copying("fill", buffer.byteSize());
  }

  Work as(Activity activity) {
    return new Work(device, guard, commands, onHost, activity);
  }

  Work copying(String name, long bytes) {
    return as(new Activity(Activity.Kind.COPY, name, device.info().id(), bytes));
  }

  /** Tells the timeline that a queue has run it. */
  void report(Duration time) {
    if (activity != null && !time.isZero() && device.profiler().timeline().isOn()) {
      device.profiler().timeline().finished(activity, time);
    }
  }

  /** Runs it on the calling thread, apart from every queue. */
  void run() {
    guard.acquire();
    try {
      if (activity != null && device.profiler().timeline().isOn()) {
        device.profiler().timeline().run(activity, this::runHeld);
      } else {
        runHeld();
      }
    } finally {
      guard.release();
    }
  }

  /** Does the same for a caller that holds the guard. */
  void runHeld() {
    device.directQueues().run(commands);
    if (onHost != null) {
      onHost.run();
    }
  }

  private static List<Command> unlessEmpty(Buffer buffer, Command command) {
    return buffer.byteSize() == 0 ? List.of() : List.of(command);
  }

  /** Every device fills fastest with one byte. */
  private static Bytes shortest(Bytes pattern) {
    return pattern.latin1().chars().distinct().count() == 1 ? pattern.slice(0, 1) : pattern;
  }
}
