package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Ability;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.Pinning;
import dev.gantry.lifetime.Guard;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.ports.DeviceQueue;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a device in the order given, while the caller goes on. Each method checks its
 * arguments at once. Closing a buffer or a program waits for the queued work that uses it.
 *
 * <p>A failure also fails all that is queued behind it, until a wait has thrown it. After that the
 * queue takes new work as before.
 */
public final class CommandQueue implements AutoCloseable {
  private static final Guard NOTHING = Guard.all(List.of());

  private final Device device;
  private final Dispatcher dispatcher;
  private final Lifetime lifetime;

  CommandQueue(Device device, DeviceQueue queue, Lifetime owner) {
    this.device = device;
    dispatcher = new Dispatcher("gantry-queue-" + device, queue);
    lifetime = owner.child("the queue", dispatcher::close);
  }

  public Device device() {
    return device;
  }

  public Event launch(Kernel kernel, Range range, @Nullable Object... arguments) {
    return launch(kernel.bind(range, arguments));
  }

  public Event launch(Launch launch) {
    return submit(launch.work().as(launch.activity()), "the kernel", launch::count);
  }

  /** Copies a buffer to another of its size. To copy a part, take a {@link Buffer#slice}. */
  public Event copy(Buffer source, Buffer destination) {
    return submit(Work.copy(source, destination), "the buffer");
  }

  /** Does what {@link Buffer#fill} does. */
  public Event fill(Buffer buffer, Object value) {
    return submit(Work.fill(buffer, value), "the buffer");
  }

  /**
   * Copies a segment, as it is now, into a buffer from a byte offset on. The caller may change or
   * free the segment at once. A {@link #copy} from a pinned buffer saves a pass over the data.
   */
  public Event write(Buffer buffer, long offset, MemorySegment source) {
    device.requireOwn(buffer.device(), "the buffer");
    buffer.requireRoom(offset, source);
    Buffer part = buffer.slice(null, offset, source.byteSize());
    List<Buffer> temporary = new ArrayList<>(List.of(part));
    try {
      temporary.add(device.copyOf(MemoryKind.PINNED, null, source));
      return submit(
          Work.copy(temporary.getLast(), part),
          "the buffer",
          _ -> temporary.forEach(Buffer::close));
    } catch (RuntimeException e) {
      temporary.forEach(Buffer::close);
      throw e;
    }
  }

  /**
   * Fills a segment from a buffer, from a byte offset on. If the segment is freed first, the event
   * fails. Only its own thread can reach a confined segment, so for one of those this call waits.
   */
  public Event read(Buffer buffer, long offset, MemorySegment destination) {
    buffer.requireRoom(offset, destination);
    HostMemory.requireWritable(destination);
    if (HostMemory.isConfined(destination)) {
      MemorySegment copy = Arena.ofAuto().allocate(destination.byteSize());
      Event event = read(buffer, offset, copy);
      event.await();
      Pinning.access(() -> destination.copyFrom(copy));
      return event;
    }
    Runnable read = () -> buffer.readHeld(offset, destination);
    return submit(
        Work.onHost(buffer.device(), buffer.lifetime(), read)
            .copying("read", destination.byteSize()),
        "the buffer");
  }

  public Event replay(Recording recording) {
    return submit(recording.work(), "the recording");
  }

  /**
   * Runs an action on the queue's thread, after all that is queued and before what follows. It must
   * not wait for later work of this queue, nor close anything that such work uses.
   */
  public Event callback(Runnable action) {
    return submit(Work.onHost(device, NOTHING, requireNonNull(action)), "the callback");
  }

  /** Holds later work back until events of any queue or device are done. Their failure fails it. */
  public Event waitFor(Event... events) {
    List<Event> awaited = List.of(events);
    return callback(() -> awaited.forEach(Event::awaitForQueue));
  }

  /** Waits for all that is queued, and throws its failure. */
  public void finish() {
    dispatcher.requireOtherThread();
    submit(new Work(device, NOTHING, List.of(), null), "the queue").await();
  }

  /**
   * Fails all that the device has not been handed yet, with {@code CANCELLED}. On a device with
   * {@link Ability#CANCELLATION} it also stops the kernel that is running.
   */
  public void cancel() {
    dispatcher.cancel();
  }

  /**
   * Waits for all that is queued, and throws a failure that no wait has thrown. An interrupt
   * cancels the rest, which counts as one.
   */
  @Override
  public void close() {
    dispatcher.requireOtherThread();
    lifetime.close();
    dispatcher
        .takeFailure()
        .ifPresent(
            failure -> {
              throw Handles.unchecked(failure);
            });
  }

  private Event submit(Work work, String what) {
    return submit(work, what, _ -> {});
  }

  private Event submit(Work work, String what, Consumer<Duration> afterwards) {
    device.requireOwn(work.device(), what);
    return dispatcher.submit(work, afterwards);
  }
}
