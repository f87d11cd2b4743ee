package dev.gantry.domain;

import java.io.Serializable;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/** An extent or a position in three dimensions. */
public record Size(long x, long y, long z) implements Serializable {
  public static final int DIMENSIONS = 3;
  public static final Size ZERO = new Size(0, 0, 0);

  public static Size of(IntToLongFunction component) {
    return new Size(component.applyAsLong(0), component.applyAsLong(1), component.applyAsLong(2));
  }

  public long get(int dimension) {
    return switch (Objects.checkIndex(dimension, DIMENSIONS)) {
      case 0 -> x;
      case 1 -> y;
      default -> z;
    };
  }

  /** Returns the product of the components; throws {@link ArithmeticException} on overflow. */
  public long volume() {
    return Math.multiplyExact(Math.multiplyExact(x, y), z);
  }

  public long min() {
    return Math.min(x, Math.min(y, z));
  }

  public long max() {
    return Math.max(x, Math.max(y, z));
  }

  public boolean divides(Size other) {
    return other.x % x == 0 && other.y % y == 0 && other.z % z == 0;
  }

  @Override
  public String toString() {
    return z != 1 ? x + "," + y + "," + z : y != 1 ? x + "," + y : String.valueOf(x);
  }
}
