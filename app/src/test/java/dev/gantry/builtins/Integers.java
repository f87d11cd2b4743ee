package dev.gantry.builtins;

import dev.gantry.domain.ScalarType;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads bits as the integer types of the kernel language, and makes test values for them. */
final class Integers {
  static final List<ScalarType> TYPES =
      Stream.of(ScalarType.values()).filter(ScalarType::isInteger).toList();

  private Integers() {}

  static int bits(ScalarType type) {
    return type.size() * Byte.SIZE;
  }

  static BigInteger lowest(ScalarType type) {
    return type.family() == ScalarType.Family.SIGNED
        ? BigInteger.ONE.shiftLeft(bits(type) - 1).negate()
        : BigInteger.ZERO;
  }

  static BigInteger wrapped(ScalarType type, BigInteger value) {
    return value.subtract(lowest(type)).mod(BigInteger.ONE.shiftLeft(bits(type))).add(lowest(type));
  }

  static BigInteger saturated(ScalarType type, BigInteger value) {
    return value.max(lowest(type)).min(wrapped(type, lowest(type).subtract(BigInteger.ONE)));
  }

  static BigInteger valueOf(ScalarType type, long bits) {
    return wrapped(type, BigInteger.valueOf(bits));
  }

  /** Half are next to a power of two, or to its negation. */
  static long[] samples(ScalarType type, int count, long seed) {
    var random = new Random(seed);
    return LongStream.generate(
            () ->
                random.nextBoolean()
                    ? random.nextLong() >> random.nextInt(Long.SIZE)
                    : ((random.nextBoolean() ? 1L : -1L)
                            << (random.nextInt(type.size() + 1) * Byte.SIZE - random.nextInt(2)))
                        + random.nextInt(-2, 2))
        .limit(count)
        .toArray();
  }
}
