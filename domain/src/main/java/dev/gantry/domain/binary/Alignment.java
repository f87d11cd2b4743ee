package dev.gantry.domain.binary;

/** Rounds sizes and offsets. */
public final class Alignment {
  private Alignment() {}

  /** Returns the least multiple of a unit that is not below a value. */
  public static long roundUp(long value, long unit) {
    return Math.ceilDiv(value, unit) * unit;
  }

  public static int roundUp(int value, int unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
