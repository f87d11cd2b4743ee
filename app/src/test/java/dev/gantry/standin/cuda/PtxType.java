package dev.gantry.standin.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/** A type of PTX, such as {@code s32}. A register holds its bits, and above them anything. */
record PtxType(char kind, int bits) {
  static boolean isNamed(String word) {
    return word.matches("[busf](8|16|32|64)|pred");
  }

  static PtxType of(String word) {
    return word.equals("pred")
        ? new PtxType('u', 1)
        : new PtxType(word.charAt(0), Integer.parseInt(word.substring(1)));
  }

  int bytes() {
    return bits / Byte.SIZE;
  }

  long narrow(long value) {
    int spare = Long.SIZE - bits;
    return kind == 's' ? (value << spare) >> spare : (value << spare) >>> spare;
  }

  BigInteger exact(long value) {
    return kind == 's'
        ? BigInteger.valueOf(narrow(value))
        : new BigInteger(Long.toUnsignedString(narrow(value)));
  }

  int compare(long left, long right) {
    return kind == 's'
        ? Long.compare(narrow(left), narrow(right))
        : Long.compareUnsigned(narrow(left), narrow(right));
  }

  double real(long value) {
    return bits == Float.SIZE ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
  }

  long bitsOf(double real) {
    return bits == Float.SIZE
        ? Float.floatToRawIntBits((float) real)
        : Double.doubleToRawLongBits(real);
  }

  long read(MemorySegment memory, int index) {
    long value = 0;
    for (int i = bytes() - 1; i >= 0; i--) {
      value = (value << Byte.SIZE) | (memory.get(JAVA_BYTE, (long) index * bytes() + i) & 0xff);
    }
    return narrow(value);
  }

  void write(MemorySegment memory, int index, long value) {
    for (int i = 0; i < bytes(); i++) {
      memory.set(JAVA_BYTE, (long) index * bytes() + i, (byte) (value >> (i * Byte.SIZE)));
    }
  }
}
