package dev.gantry.builtins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Compares each conversion, in each rounding mode, with exact arithmetic. */
final class ConversionTest extends OnLibrary {
  private static final int SAMPLES = 256;
  private static final List<ScalarType> REALS = List.of(ScalarType.FLOAT, ScalarType.DOUBLE);
  private static final List<String> MODES = List.of("", "_rte", "_rtz", "_rtp", "_rtn");

  private record Conversion(ScalarType to, boolean saturating, String mode) {
    String call() {
      return "convert_" + to + (saturating ? "_sat" : "") + mode + "(x)";
    }

    RoundingMode rounding() {
      return switch (mode) {
        case "_rte" -> RoundingMode.HALF_EVEN;
        case "_rtz" -> RoundingMode.DOWN;
        case "_rtp" -> RoundingMode.CEILING;
        case "_rtn" -> RoundingMode.FLOOR;
        default -> to.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_EVEN;
      };
    }
  }

  @WithLibrary
  void everyTypeConvertsToEveryOther(String device) {
    for (ScalarType from : Stream.concat(Integers.TYPES.stream(), REALS.stream()).toList()) {
      List<Conversion> conversions = new ArrayList<>();
      for (String mode : MODES) {
        REALS.forEach(to -> conversions.add(new Conversion(to, false, mode)));
        for (ScalarType to :
            !from.isInteger() || mode.isEmpty() ? Integers.TYPES : List.of(ScalarType.UCHAR)) {
          conversions.addAll(
              List.of(new Conversion(to, false, mode), new Conversion(to, true, mode)));
        }
      }
      long[] x = from.isInteger() ? Integers.samples(from, SAMPLES, 1) : realSamples(from);
      long[][] results =
          evaluateExactly(
              device, from, conversions.stream().map(Conversion::call).toList(), x, x, x);
      for (int call = 0; call < conversions.size(); call++) {
        for (int i = 0; i < x.length; i++) {
          OptionalLong expected = expected(conversions.get(call), from, x[i]);
          assertThat(results[call][i])
              .as("%s of the %s with the bits %x", conversions.get(call).call(), from, x[i])
              .isEqualTo(expected.orElse(results[call][i]));
        }
      }
    }
  }

  @WithLibrary
  void everyHalfLoadsExactly(String device) {
    long[] halves = LongStream.range(0, 1 << Short.SIZE).toArray();
    long[] loaded =
        evaluateExactly(
            device,
            ScalarType.USHORT,
            List.of("vload_half(0, (half *)&x)"),
            halves,
            halves,
            halves)[0];
    assertThat(tabulateFloats(halves.length, i -> Float.intBitsToFloat((int) loaded[i])))
        .isEqualTo(tabulateFloats(halves.length, i -> Float.float16ToFloat((short) i)));
  }

  @WithLibrary
  void halvesAreStoredInEveryRoundingMode(String device) {
    for (ScalarType from : REALS) {
      var random = new Random(1);
      // Halves, the ties between them, and the neighbours of both.
      long[] x =
          LongStream.concat(
                  LongStream.of(realSamples(from)),
                  IntStream.concat(IntStream.of(0, 0x3ff, 0x7bff), random.ints(SAMPLES, 0, 0x7c00))
                      .mapToObj(
                          half ->
                              DoubleStream.of(
                                  halfValue(half), (halfValue(half) + halfValue(half + 1)) / 2))
                      .flatMapToDouble(
                          values -> values.flatMap(value -> DoubleStream.of(value, -value)))
                      .mapToLong(value -> bitsOf(from, value))
                      .flatMap(bits -> LongStream.of(bits - 1, bits, bits + 1)))
              .toArray();
      List<String> calls =
          MODES.stream()
              .map(mode -> "{ ushort h; vstore_half" + mode + "(x, 0, (half *)&h); h; }")
              .toList();
      long[][] results = evaluateExactly(device, from, calls, x, x, x);
      for (int call = 0; call < calls.size(); call++) {
        for (int i = 0; i < x.length; i++) {
          double value = valueOf(from, x[i]);
          assertThat(Float.valueOf(Float.float16ToFloat((short) results[call][i])))
              .as("%s of the %s %s", calls.get(call), from, value)
              .isEqualTo(
                  Float.valueOf(
                      toHalf(value, new Conversion(from, false, MODES.get(call)).rounding())));
        }
      }
    }
  }

  /** Counts infinity as the next power of two. */
  private static double halfValue(int bits) {
    return Math.min(Float.float16ToFloat((short) bits), 0x1p16);
  }

  private static float toHalf(double value, RoundingMode mode) {
    return (float)
        (Double.isFinite(value) && value != 0
            ? rounded(new BigDecimal(value), 11, 15, mode)
            : value);
  }

  /** Returns the result's bits, or nothing where the specification leaves them open. */
  private static OptionalLong expected(Conversion conversion, ScalarType from, long bits) {
    ScalarType to = conversion.to();
    double real =
        from.isInteger() ? Integers.valueOf(from, bits).doubleValue() : valueOf(from, bits);
    if (Double.isNaN(real)) {
      return conversion.saturating() ? OptionalLong.of(0) : OptionalLong.empty();
    }
    if (!to.isInteger() && (real == 0 || Double.isInfinite(real))) {
      return OptionalLong.of(bitsOf(to, real));
    }
    BigDecimal exact =
        from.isInteger()
            ? new BigDecimal(Integers.valueOf(from, bits))
            : new BigDecimal(Math.clamp(real, -Double.MAX_VALUE, Double.MAX_VALUE));
    if (!to.isInteger()) {
      boolean single = to == ScalarType.FLOAT;
      return OptionalLong.of(
          bitsOf(to, rounded(exact, single ? 24 : 53, single ? 127 : 1023, conversion.rounding())));
    }
    BigInteger whole = exact.setScale(0, conversion.rounding()).toBigInteger();
    if (conversion.saturating()) {
      return OptionalLong.of(Integers.saturated(to, whole).longValue());
    }
    return from.isInteger() || to.holds(whole)
        ? OptionalLong.of(Integers.wrapped(to, whole).longValue())
        : OptionalLong.empty();
  }

  /** Rounds to the binary format with so many digits and that largest exponent. */
  private static double rounded(
      BigDecimal exact, int digits, int largestExponent, RoundingMode mode) {
    int exponent = Math.getExponent(exact.doubleValue());
    if (exact.abs().compareTo(new BigDecimal(Math.scalb(1.0, exponent))) < 0) {
      exponent--;
    }
    double unit = Math.scalb(1.0, Math.max(exponent, 1 - largestExponent) - digits + 1);
    double size = exact.divide(new BigDecimal(unit), 0, mode).abs().doubleValue() * unit;
    double largest = Math.scalb(2 - Math.scalb(1.0, 1 - digits), largestExponent);
    boolean inward =
        mode == RoundingMode.DOWN
            || mode == (exact.signum() < 0 ? RoundingMode.CEILING : RoundingMode.FLOOR);
    return Math.copySign(
        size <= largest ? size : inward ? largest : Double.POSITIVE_INFINITY, exact.signum());
  }

  private static long[] realSamples(ScalarType type) {
    var random = new Random(1);
    return DoubleStream.concat(
            DoubleStream.of(
                0,
                0.5,
                1.5,
                2.5,
                1e-40,
                1e-60,
                1e39,
                Double.MAX_VALUE,
                Double.POSITIVE_INFINITY,
                Double.NaN),
            LongStream.of(Integers.samples(ScalarType.LONG, SAMPLES / 2, 1))
                .mapToDouble(
                    whole -> (whole + random.nextInt(4) * 0.25) * (random.nextInt(8) == 0 ? 2 : 1)))
        .flatMap(value -> DoubleStream.of(value, -value))
        .mapToLong(value -> bitsOf(type, value))
        .toArray();
  }

  private static long bitsOf(ScalarType real, double value) {
    return real == ScalarType.FLOAT
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  private static double valueOf(ScalarType real, long bits) {
    return real == ScalarType.FLOAT
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }
}
