package dev.gantry;

import dev.gantry.domain.Range;
import dev.gantry.lifetime.Guard;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a {@link Recording}, in order. Nothing runs until it is replayed. */
public final class Recorder {
  private final Device device;
  private final List<Work> steps = new ArrayList<>();

  Recorder(Device device) {
    this.device = device;
  }

  public Recorder launch(Kernel kernel, Range range, @Nullable Object... arguments) {
    return launch(kernel.bind(range, arguments));
  }

  public Recorder launch(Launch launch) {
    return add(launch.work(), "the kernel");
  }

  /** Adds a copy. One from or to a pinned buffer carries each replay's data for the host. */
  public Recorder copy(Buffer source, Buffer destination) {
    return add(Work.copy(source, destination), "the buffer");
  }

  public Recorder fill(Buffer buffer, Object value) {
    return add(Work.fill(buffer, value), "the buffer");
  }

  /** Returns all the steps as one. From the first that needs the host on, the host runs them. */
  Work toWork() {
    List<Work> onDevice = steps.stream().takeWhile(step -> step.onHost() == null).toList();
    List<Work> rest = List.copyOf(steps.subList(onDevice.size(), steps.size()));
    return new Work(
        device,
        Guard.all(steps.stream().map(Work::guard).distinct().toList()),
        onDevice.stream().flatMap(step -> step.commands().stream()).toList(),
        rest.isEmpty() ? null : () -> rest.forEach(Work::runHeld));
  }

  private Recorder add(Work step, String what) {
    device.requireOwn(step.device(), what);
    steps.add(step);
    return this;
  }
}
