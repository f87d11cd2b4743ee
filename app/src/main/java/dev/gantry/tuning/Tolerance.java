package dev.gantry.tuning;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;

/**
 * How far a floating-point result may be from the expected one: by {@code absolute + relative *
 * |expected|}. Other types must always be equal.
 */
public record Tolerance(double relative, double absolute) {
  /** Only equal numbers agree, and any two that are not a number. */
  public static final Tolerance NONE = new Tolerance(0, 0);

  public Tolerance {
    if (!(relative >= 0 && absolute >= 0 && Double.isFinite(relative + absolute))) {
      throw ErrorCode.INVALID_ARGUMENT.error("a tolerance must be a finite number from 0 up");
    }
  }

  /** Returns the offset of the first value of a type that does not agree, or else -1. */
  public long mismatch(ScalarType type, MemorySegment actual, MemorySegment expected) {
    long first = actual.mismatch(expected);
    if (first < 0 || type.isInteger()) {
      return first;
    }
    long whole = actual.byteSize() - actual.byteSize() % type.size();
    for (long at = first - first % type.size(); at < whole; at += type.size()) {
      if (!allows(valueAt(type, actual, at), valueAt(type, expected, at))) {
        return at;
      }
    }
    return actual.asSlice(whole).mismatch(expected.asSlice(whole)) < 0 ? -1 : whole;
  }

  private boolean allows(double actual, double expected) {
    return Double.compare(actual, expected) == 0
        || (!equals(NONE)
            && Double.isFinite(expected)
            && Math.abs(actual - expected) <= absolute + relative * Math.abs(expected));
  }

  private static double valueAt(ScalarType type, MemorySegment values, long offset) {
    return switch (type) {
      case HALF -> Float.float16ToFloat(values.get(JAVA_SHORT, offset));
      case FLOAT -> values.get(JAVA_FLOAT, offset);
      default -> values.get(JAVA_DOUBLE, offset);
    };
  }
}
