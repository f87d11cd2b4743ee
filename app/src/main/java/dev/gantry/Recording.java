package dev.gantry;

import dev.gantry.lifetime.Guard;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceRecording;
import dev.gantry.ports.DeviceSession;
import dev.gantry.profile.Activity;
import java.util.List;
import java.util.Optional;

/**
 * Launches, copies and fills that were checked and prepared once, to be replayed many times. It
 * holds values as they were when it was made, and buffers by reference.
 */
public final class Recording implements AutoCloseable {
  private final Lifetime lifetime;
  private final Work work;

  Recording(Work steps, DeviceSession session, Lifetime owner) {
    Optional<DeviceRecording> prepared;
    steps.guard().acquire();
    try {
      prepared = steps.commands().isEmpty() ? Optional.empty() : session.record(steps.commands());
    } finally {
      steps.guard().release();
    }
    lifetime = owner.child("the recording", () -> prepared.ifPresent(DeviceRecording::close));
    work =
        new Work(
            steps.device(),
            Guard.all(List.of(lifetime, steps.guard())),
            prepared
                .map(whole -> List.<Command>of(new Command.Replay(whole)))
                .orElse(steps.commands()),
            steps.onHost(),
            new Activity(Activity.Kind.LAUNCH, "replay", steps.device().info().id(), 0));
  }

  /** Replays it and waits. {@link CommandQueue#replay} does not wait. */
  public void run() {
    work.run();
  }

  /** Waits for its replays, and frees it. */
  @Override
  public void close() {
    lifetime.close();
  }

  Work work() {
    return work;
  }
}
