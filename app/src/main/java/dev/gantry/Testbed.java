package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Ability;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.tuning.Tolerance;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Copies of a launch's buffers on a device, on which candidates run and are compared. */
final class Testbed implements AutoCloseable {
  /** A buffer's copy, what it holds before a launch, and what it should hold after one. */
  private record Copy(
      Parameter parameter, Buffer buffer, MemorySegment initial, MemorySegment expected) {}

  private static final long CHUNK = 1 << 20;
  private static final Duration TIMING_BUDGET = Duration.ofMillis(50);

  /** A candidate is stopped after this long, and so many times the reference's time. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int SLOWDOWN = 20;

  private final boolean canStop;
  private final Arena arena = Arena.ofConfined();
  private final List<Copy> copies = new ArrayList<>();
  private final @Nullable Object[] arguments;
  private List<Copy> written = List.of();
  private @Nullable Duration limit;

  /** Copies the buffers among a subject's checked arguments, which may be on another device. */
  Testbed(Subject subject, KernelSignature kernel) {
    Device device = subject.device();
    List<@Nullable Object> given = subject.arguments();
    canStop = device.properties().has(Ability.CANCELLATION);
    limit = subject.timeLimit();
    arguments = given.toArray();
    try {
      for (Parameter parameter : kernel.parameters()) {
        if (given.get(parameter.position()) instanceof Buffer buffer) {
          arguments[parameter.position()] = copyOf(buffer, parameter, device, given);
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  /**
   * Binds a kernel to the copies, and runs it once on their initial contents. The first launch is
   * the reference, and its time limits those that follow.
   */
  Launch runOnce(Kernel kernel, Range range) {
    Launch launch = kernel.bind(range, arguments);
    restore(copies);
    if (limit != null) {
      launch.run(limit);
    } else {
      long start = System.nanoTime();
      launch.run();
      limit = canStop ? PATIENCE.plusNanos(SLOWDOWN * (System.nanoTime() - start)) : null;
    }
    return launch;
  }

  /** Takes what the copies hold now as the right result. */
  void expectResult() {
    copies.replaceAll(
        copy ->
            mismatch(copy, Tolerance.NONE) < 0
                ? copy
                : new Copy(copy.parameter, copy.buffer, copy.initial, contentOf(copy.buffer)));
    written = copies.stream().filter(copy -> !copy.expected.equals(copy.initial)).toList();
  }

  boolean expectsChanges() {
    return !written.isEmpty();
  }

  /** Says where the copies differ from the right result. */
  Optional<String> difference(Tolerance tolerance) {
    for (Copy copy : copies) {
      long offset = mismatch(copy, tolerance);
      if (offset >= 0) {
        long element = offset / Math.max(1, copy.parameter.type().size());
        return Optional.of("element " + element + " of " + copy.parameter + " differs");
      }
    }
    return Optional.empty();
  }

  /** Times a launch that has given the right result, from the initial contents again. */
  Duration timeOnce(Launch launch) {
    restore(written);
    long start = System.nanoTime();
    launch.run();
    return Duration.ofNanos(System.nanoTime() - start);
  }

  /** Returns the median of several such times. */
  Duration time(Launch launch, int leastRuns) {
    LongStream.Builder times = LongStream.builder();
    long end = System.nanoTime() + TIMING_BUDGET.toNanos();
    for (int runs = 0; runs < leastRuns || System.nanoTime() < end; runs++) {
      times.add(timeOnce(launch).toNanos());
    }
    long[] sorted = times.build().sorted().toArray();
    return Duration.ofNanos(sorted[sorted.length / 2]);
  }

  @Override
  public void close() {
    copies.forEach(copy -> copy.buffer.close());
    arena.close();
  }

  /** A buffer that is passed twice has one copy. */
  private Object copyOf(
      Buffer buffer, Parameter parameter, Device device, List<@Nullable Object> given) {
    for (int earlier = 0; earlier < parameter.position(); earlier++) {
      if (given.get(earlier) instanceof Buffer other && other.overlaps(buffer)) {
        if (other.offset() != buffer.offset() || other.byteSize() != buffer.byteSize()) {
          throw ErrorCode.UNSUPPORTED.error(
              "cannot tune a launch in which " + parameter + " overlaps a part of another buffer");
        }
        return requireNonNull(arguments[earlier]);
      }
    }
    MemorySegment content = contentOf(buffer);
    Buffer copy =
        buffer
            .type()
            .map(type -> device.copyOf(type, content))
            .orElseGet(() -> device.copyOf(content));
    copies.add(new Copy(parameter, copy, content, content));
    return copy;
  }

  private MemorySegment contentOf(Buffer buffer) {
    MemorySegment content = arena.allocate(buffer.byteSize(), Long.BYTES);
    buffer.read(0, content);
    return content;
  }

  private static void restore(List<Copy> some) {
    some.forEach(copy -> copy.buffer.write(0, copy.initial));
  }

  private static long mismatch(Copy copy, Tolerance tolerance) {
    ScalarType type = copy.parameter.type().scalar().orElse(ScalarType.UCHAR);
    long size = copy.buffer.byteSize();
    try (Arena scratch = Arena.ofConfined()) {
      MemorySegment chunk = scratch.allocate(Math.min(CHUNK, size), Long.BYTES);
      for (long at = 0; at < size; at += CHUNK) {
        MemorySegment actual = chunk.asSlice(0, Math.min(CHUNK, size - at));
        copy.buffer.read(at, actual);
        long offset =
            tolerance.mismatch(type, actual, copy.expected.asSlice(at, actual.byteSize()));
        if (offset >= 0) {
          return at + offset;
        }
      }
    }
    return -1;
  }
}
