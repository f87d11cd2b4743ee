package dev.gantry.llvm.vectorize;

/**
 * How a value differs between the active work-items of a gang.
 *
 * @param stride the difference between neighbouring lanes, in bytes for a pointer
 * @param perRow whether it differs between rows
 */
public record Shape(Kind kind, long stride, boolean perRow) {
  /** How the lanes of one row relate. */
  public enum Kind {
    /** They are equal, and one scalar stands for them. */
    UNIFORM,
    /** They differ by the stride, and the first lane's value stands for them. */
    STRIDED,
    /** They usually differ by the stride, which is worth a test before a gather. */
    LIKELY_STRIDED,
    VARYING
  }

  static final Shape INVARIANT = new Shape(Kind.UNIFORM, 0, false);

  /** Larger strides could wrap within a vector. */
  private static final long MAX_STRIDE = 1 << 17;

  static Shape strided(long stride, boolean exact, boolean perRow) {
    if (stride < -MAX_STRIDE || stride > MAX_STRIDE) {
      return varying(perRow);
    }
    return new Shape(
        !exact ? Kind.LIKELY_STRIDED : stride == 0 ? Kind.UNIFORM : Kind.STRIDED, stride, perRow);
  }

  static Shape varying(boolean perRow) {
    return new Shape(Kind.VARYING, 0, perRow);
  }

  public boolean isUniform() {
    return kind == Kind.UNIFORM;
  }

  /** Whether the whole gang has one value. */
  public boolean isInvariant() {
    return isUniform() && !perRow;
  }

  /** Whether one scalar in each row stands for all its lanes. */
  public boolean isScalar() {
    return isUniform() || kind == Kind.STRIDED;
  }

  /** Whether the stride is known or guessed. */
  public boolean hasStride() {
    return kind != Kind.VARYING;
  }

  /** Returns the shape of a value that may be either. */
  Shape join(Shape other) {
    boolean rows = perRow || other.perRow;
    return hasStride() && other.hasStride() && stride == other.stride
        ? strided(stride, isScalar() && other.isScalar(), rows)
        : varying(rows);
  }

  /** Returns this shape with its stride as a guess only. */
  Shape doubted() {
    return hasStride() ? strided(stride, false, perRow) : this;
  }
}
