package dev.gantry.llvm.shader;

import dev.gantry.llvm.ir.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The type of a scalar. An integer of any width lies in the low bits of an unsigned GLSL type,
 * whose other bits are zero. A pointer is a 64-bit integer, and a half is its 16 bits.
 */
record Form(boolean floating, int bits) {
  static final int MAX_BITS = 128;
  static final Form BOOL = integer(1);
  static final Form INT = integer(32);
  static final Form LONG = integer(64);
  static final Form FLOAT = new Form(true, 32);
  static final Form DOUBLE = new Form(true, 64);

  static Form integer(int bits) {
    return new Form(false, bits);
  }

  static Form of(Type scalar) {
    if (scalar.isPointer()) {
      return LONG;
    }
    if (scalar.isInteger() && scalar.bits() <= MAX_BITS) {
      return integer(scalar.bits());
    }
    return switch (scalar.toString()) {
      case "half" -> integer(16);
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      default -> throw new Untranslatable("the type " + scalar);
    };
  }

  /** Returns the forms of the scalars that a value of any type is made of. */
  static List<Form> allOf(Type type) {
    if (type.isVector()) {
      return Collections.nCopies(type.length(), of(type.element()));
    }
    return type.isStruct() || type.isArray()
        ? IntStream.range(0, type.length())
            .mapToObj(type::member)
            .flatMap(member -> allOf(member).stream())
            .toList()
        : List.of(of(type));
  }

  boolean isBool() {
    return bits == 1;
  }

  /** Whether it takes two 64-bit words, the low one first. */
  boolean isWide() {
    return bits > Long.SIZE;
  }

  /** Returns the integer that fills the GLSL type in which arithmetic on this one is done. */
  Form container() {
    return integer(bits <= Integer.SIZE ? Integer.SIZE : isWide() ? MAX_BITS : Long.SIZE);
  }

  String glsl() {
    if (floating) {
      return bits == Float.SIZE ? "float" : "double";
    }
    return isBool() ? "bool" : bits <= Integer.SIZE ? "uint" : isWide() ? "u64vec2" : "uint64_t";
  }

  /** Returns the constant with these bits, which for a wide integer are sign-extended. */
  Scalar constant(long pattern) {
    return constant(pattern, pattern >> (Long.SIZE - 1));
  }

  Scalar constant(long low, long high) {
    return new Scalar(this, floating ? floatLiteral(low) : integerLiteral(low, high));
  }

  private String integerLiteral(long low, long high) {
    if (isWide()) {
      return "u64vec2("
          + LONG.constant(low)
          + ", "
          + LONG.constant(high & (-1L >>> (MAX_BITS - bits)))
          + ")";
    }
    long kept = low & (-1L >>> (Long.SIZE - bits));
    return isBool()
        ? String.valueOf(kept != 0)
        : (kept >= 0 && kept < 1 << 16 ? String.valueOf(kept) : "0x" + Long.toHexString(kept))
            + (bits <= Integer.SIZE ? "u" : "ul");
  }

  /** A literal cannot spell every value, and GLSL lets a compiler flush a subnormal one. */
  private String floatLiteral(long pattern) {
    boolean single = bits == Float.SIZE;
    double value = single ? Float.intBitsToFloat((int) pattern) : Double.longBitsToDouble(pattern);
    if (pattern != 0
        && !(Math.abs(value) >= Float.MIN_NORMAL && Math.abs(value) <= Float.MAX_VALUE)) {
      return (single ? "uintBitsToFloat(" : "uint64BitsToDouble(")
          + integer(bits).constant(pattern)
          + ")";
    }
    String literal = value + (single ? "" : "lf");
    return value < 0 ? "(" + literal + ")" : literal;
  }
}
