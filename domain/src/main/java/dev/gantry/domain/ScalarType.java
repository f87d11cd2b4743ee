package dev.gantry.domain;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The number types of the kernel language. */
public enum ScalarType implements DataType {
  CHAR(1, Family.SIGNED),
  UCHAR(1, Family.UNSIGNED),
  SHORT(2, Family.SIGNED),
  USHORT(2, Family.UNSIGNED),
  INT(4, Family.SIGNED),
  UINT(4, Family.UNSIGNED),
  LONG(8, Family.SIGNED),
  ULONG(8, Family.UNSIGNED),
  HALF(2, Family.FLOATING),
  FLOAT(4, Family.FLOATING),
  DOUBLE(8, Family.FLOATING);

  /** How the bits of a number are read. */
  public enum Family {
    SIGNED,
    UNSIGNED,
    FLOATING
  }

  private final int size;
  private final Family family;

  ScalarType(int size, Family family) {
    this.size = size;
    this.family = family;
  }

  /** Finds a type by its OpenCL C name. */
  public static Optional<ScalarType> named(String name) {
    return Arrays.stream(values()).filter(type -> type.toString().equals(name)).findFirst();
  }

  public static Optional<ScalarType> of(Family family, int size) {
    return Arrays.stream(values())
        .filter(type -> type.family == family && type.size == size)
        .findFirst();
  }

  @Override
  public int size() {
    return size;
  }

  public Family family() {
    return family;
  }

  public boolean isInteger() {
    return family != Family.FLOATING;
  }

  /** Whether the two differ at most in signedness, which Java's types cannot express. */
  public boolean sharesBitsWith(ScalarType other) {
    return size == other.size && isInteger() == other.isInteger();
  }

  /** Whether this integer type can represent a value. */
  public boolean holds(BigInteger value) {
    return family == Family.UNSIGNED
        ? value.signum() >= 0 && value.bitLength() <= size * Byte.SIZE
        : value.bitLength() < size * Byte.SIZE;
  }

  /** Returns the name in C. A half has only the integer that holds its bits. */
  public String inC() {
    return this == FLOAT || this == DOUBLE
        ? toString()
        : (family == Family.SIGNED ? "int" : "uint") + size * Byte.SIZE + "_t";
  }

  /** Returns the name in LLVM IR. */
  public String inIr() {
    return isInteger() ? "i" + size * Byte.SIZE : toString();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
