package dev.gantry.ports.entry;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.OutOfBoundsException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Turns the record that a failing kernel leaves into an exception. */
public final class FaultReport {
  /** How many 8-byte fields the record has. Where pointers have 4 bytes, zero it before a run. */
  public static final int LENGTH = FaultField.values().length;

  private final MemorySegment record;
  private final LongFunction<String> textAt;

  private FaultReport(MemorySegment record, LongFunction<String> textAt) {
    this.record = record;
    this.textAt = textAt;
  }

  /** Takes the start of the scratch memory, and a way to read a C string where the code ran. */
  public static GantryException read(
      MemorySegment scratch, LongFunction<String> textAt, String kernel, int dimensions) {
    return new FaultReport(scratch, textAt).toException(kernel, dimensions);
  }

  private GantryException toException(String kernel, int dimensions) {
    long lanes = get(FaultField.LANES);
    int lane =
        IntStream.range(0, Long.SIZE)
            .filter(bit -> (lanes >>> bit & 1) != 0 && !fits(offsetOf(bit)))
            .findFirst()
            .orElse(Long.numberOfTrailingZeros(lanes));
    List<Long> workItem =
        IntStream.range(0, dimensions)
            .mapToObj(
                axis -> get(FaultField.id(axis)) + (axis == get(FaultField.LANE_AXIS) ? lane : 0))
            .toList();
    if (get(FaultField.LABEL) == 0) {
      return ErrorCode.KERNEL_FAILED.error(
          "kernel '"
              + kernel
              + "' failed at work-item "
              + workItem.stream().map(String::valueOf).collect(joining(", ", "(", ")"))
              + ": "
              + text(FaultField.SITE));
    }
    ObjectLabel label = ObjectLabel.parse(text(FaultField.LABEL));
    AccessSite site = AccessSite.parse(text(FaultField.SITE));
    long size = get(FaultField.OBJECT_SIZE);
    long offset = firstInLoop(offsetOf(lane));
    long firstOutside = offset < 0 ? offset : Math.max(offset, size);
    int part = (int) ((firstOutside - offset) * site.lines().size() / get(FaultField.ACCESS_SIZE));
    return new OutOfBoundsException(
        new OutOfBoundsException.Access(
            kernel,
            label.description(),
            site.write(),
            Math.floorDiv(firstOutside, label.elementSize()),
            size / label.elementSize(),
            workItem,
            site.lines().get(Math.min(part, site.lines().size() - 1))));
  }

  /** Goes back from a loop's last iteration to the first that is out of bounds. */
  private long firstInLoop(long last) {
    long step = get(FaultField.LOOP_STEP);
    if (step == 0) {
      return last;
    }
    long excess =
        step > 0 ? last + get(FaultField.ACCESS_SIZE) - get(FaultField.OBJECT_SIZE) : -last;
    return last - Math.max(excess - 1, 0) / Math.abs(step) * step;
  }

  private boolean fits(long offset) {
    return offset >= 0 && offset <= get(FaultField.OBJECT_SIZE) - get(FaultField.ACCESS_SIZE);
  }

  private long offsetOf(int lane) {
    return get(FaultField.OFFSET) + lane * get(FaultField.LANE_STRIDE);
  }

  private long get(FaultField field) {
    return record.get(JAVA_LONG, field.offset());
  }

  private String text(FaultField field) {
    return textAt.apply(get(field));
  }
}
