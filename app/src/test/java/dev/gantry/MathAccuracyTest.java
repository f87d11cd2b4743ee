package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gantry.domain.Range;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the maths library with {@link StrictMath}, over every exponent and the special values.
 * The bounds are those of the OpenCL specification. For doubles they include the reference's own
 * error.
 */
final class MathAccuracyTest extends OnCpu {
  private static final int SAMPLES = 20_000;
  private static final double[] SPECIAL = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    2,
    -2,
    3,
    -3,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Math.PI,
    Math.PI / 2,
    88.7,
    89.4,
    709.7,
    710.4,
    -103,
    -744
  };

  record Case(String call, double ulps, DoubleBinaryOperator reference) {
    @Override
    public String toString() {
      return call;
    }
  }

  static Stream<Case> functions() {
    return Stream.of(
        unary("sqrt", 0.5, StrictMath::sqrt),
        unary("rsqrt", 2, x -> 1 / StrictMath.sqrt(x)),
        unary("cbrt", 2, StrictMath::cbrt),
        unary("exp", 3, StrictMath::exp),
        unary("exp2", 3, x -> StrictMath.pow(2, x)),
        unary("exp10", 3, x -> StrictMath.pow(10, x)),
        unary("expm1", 3, StrictMath::expm1),
        unary("log", 3, StrictMath::log),
        unary("log2", 3, x -> StrictMath.log(x) / StrictMath.log(2)),
        unary("log10", 3, StrictMath::log10),
        unary("log1p", 2, StrictMath::log1p),
        unary("sin", 4, StrictMath::sin),
        unary("cos", 4, StrictMath::cos),
        unary("tan", 5, StrictMath::tan),
        unary("sinpi", 4, MathAccuracyTest::sinPi),
        unary("cospi", 4, MathAccuracyTest::cosPi),
        unary("asin", 4, StrictMath::asin),
        unary("acos", 4, StrictMath::acos),
        unary("atan", 5, StrictMath::atan),
        unary("sinh", 4, StrictMath::sinh),
        unary("cosh", 4, StrictMath::cosh),
        unary("tanh", 5, StrictMath::tanh),
        unary("asinh", 4, x -> Math.copySign(inverse(StrictMath::sinh, Math.abs(x)), x)),
        unary(
            "acosh",
            4,
            x -> x < 1 ? Double.NaN : 2 * inverse(StrictMath::sinh, Math.sqrt((x - 1) / 2))),
        unary("atanh", 5, x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2),
        unary("erf", 16, x -> errorFunction(x, false)),
        unary("erfc", 16, x -> errorFunction(x, true)),
        unary("floor", 0, Math::floor),
        unary("ceil", 0, Math::ceil),
        unary("rint", 0, Math::rint),
        unary("round", 0, x -> Math.abs(x % 1) == 0.5 ? x + x % 1 : Math.rint(x)),
        unary(
            "logb",
            0,
            x ->
                x == 0 || !Double.isFinite(x)
                    ? Math.log(Math.abs(x))
                    : Math.abs(x) < 1 ? Math.getExponent(x * 0x1p60) - 60 : Math.getExponent(x)),
        new Case(
            "pow(x, y)",
            16,
            (x, y) -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y)),
        new Case("pown(x, -7)", 16, (x, _) -> StrictMath.pow(x, -7)),
        new Case("ldexp(x, -140)", 0.5, (x, _) -> Math.scalb(x, -140)),
        new Case("atan2(x, y)", 6, StrictMath::atan2),
        new Case("hypot(x, y)", 4, StrictMath::hypot),
        new Case("fmod(x, y)", 0, (x, y) -> x % y),
        new Case("remainder(x, y)", 0, StrictMath::IEEEremainder));
  }

  @ParameterizedTest
  @MethodSource("functions")
  void floatsAreWithinTheBound(Case function) {
    double[] x = inputs(1, true);
    double[] y = inputs(2, true);
    assertWithin(function, x, y, evaluate("float", function, x, y), true);
  }

  @ParameterizedTest
  @MethodSource("functions")
  void doublesAreWithinTheBound(Case function) {
    double[] x = inputs(1, false);
    double[] y = inputs(2, false);
    assertWithin(function, x, y, evaluate("double", function, x, y), false);
  }

  private static void assertWithin(
      Case function, double[] x, double[] y, double[] results, boolean single) {
    for (int i = 0; i < (function.call().startsWith("erf") ? SAMPLES / 10 : SAMPLES); i++) {
      double exact = function.reference().applyAsDouble(x[i], y[i]);
      double rounded = single ? (float) exact : exact;
      boolean special = !Double.isFinite(rounded) || (exact == 0 && results[i] == 0);
      double ulp = single ? Math.ulp((float) exact) : Math.ulp(exact);
      double error =
          special
              ? (Double.compare(results[i], rounded) == 0 ? 0 : Double.POSITIVE_INFINITY)
              : Math.abs(results[i] - exact) / ulp;
      if (!(error <= function.ulps())) {
        assertThat(error)
            .as("%s with x = %s, y = %s gave %s, not %s", function, x[i], y[i], results[i], exact)
            .isLessThanOrEqualTo(function.ulps());
      }
    }
  }

  private static double[] evaluate(String type, Case function, double[] x, double[] y) {
    try (Buffer out = cpu().copyOf(x);
        Buffer second = cpu().copyOf(y)) {
      compile(
              "kernel void k(global double *a, global const double *b) { int i = get_global_id(0); "
                  + type
                  + " x = a[i], y = b[i]; a[i] = "
                  + function.call()
                  + "; }")
          .run(Range.of(SAMPLES), out, second);
      return out.toDoubleArray();
    }
  }

  /**
   * Every pair of special values, and then any bits, small numbers and numbers near one in turn.
   */
  private static double[] inputs(int operand, boolean single) {
    var random = new Random(operand);
    return IntStream.range(0, SAMPLES)
        .mapToDouble(
            i -> {
              if (i < SPECIAL.length * SPECIAL.length) {
                return SPECIAL[operand == 1 ? i % SPECIAL.length : i / SPECIAL.length];
              }
              return switch (i % 4) {
                case 0 ->
                    single
                        ? Float.intBitsToFloat(random.nextInt())
                        : Double.longBitsToDouble(random.nextLong());
                case 1 ->
                    operand == 1
                        ? random.nextDouble(0.5, 1.5)
                        : random.nextGaussian() * (single ? 200 : 1500);
                default ->
                    Math.scalb(random.nextGaussian(), random.nextInt(-6, i % 4 == 2 ? 4 : 20));
              };
            })
        .map(value -> single ? (float) value : value)
        .toArray();
  }

  @Test
  void theNativeSineAndCosineAreCloseInAbsoluteTerms() {
    float[] angles = tabulateFloats(20_001, i -> Math.pow((i - 10_000) / 10_000.0, 3) * 1e5);
    Buffer out = floats(2L * angles.length);
    compile(
            "kernel void k(global float *x, global float2 *out) { int i = get_global_id(0); out[i] = (float2)(native_sin(x[i]), native_cos(x[i])); }")
        .run(Range.of(angles.length), cpu().copyOf(angles), out);
    assertThat(out.toFloatArray())
        .containsExactly(
            tabulateFloats(
                2 * angles.length,
                i -> i % 2 == 0 ? Math.sin(angles[i / 2]) : Math.cos(angles[i / 2])),
            within(3e-7f));
  }

  private static Case unary(String name, double ulps, DoubleUnaryOperator reference) {
    return new Case(name + "(x)", ulps, (x, _) -> reference.applyAsDouble(x));
  }

  private static double sinPi(double x) {
    double turn = StrictMath.IEEEremainder(x, 2);
    return x % 1 == 0
        ? Math.copySign(0, x)
        : StrictMath.sin(Math.PI * (Math.abs(turn) > 0.5 ? Math.copySign(1, turn) - turn : turn));
  }

  private static double cosPi(double x) {
    double turn = Math.abs(StrictMath.IEEEremainder(x, 2));
    return turn < 0.25 ? StrictMath.cos(Math.PI * turn) : sinPi(0.5 - turn);
  }

  /** Finds by bisection where a function that rises from zero reaches a value. */
  private static double inverse(DoubleUnaryOperator rising, double value) {
    long bits = 0;
    for (long bit = 1L << 62; bit != 0; bit >>= 1) {
      bits |= rising.applyAsDouble(Double.longBitsToDouble(bits | bit)) <= value ? bit : 0;
    }
    return Double.isNaN(value) ? value : Double.longBitsToDouble(bits);
  }

  /** Sums the series of erf(x) * exp(x * x) and of exp(x * x), whose terms are all positive. */
  private static double errorFunction(double x, boolean complement) {
    if (!(Math.abs(x) < 9)) {
      return !complement ? Math.signum(x) : x < 0 ? 2 : farTail(x);
    }
    var digits = new MathContext(60);
    BigDecimal square = new BigDecimal(x).pow(2, digits);
    BigDecimal above = BigDecimal.ZERO;
    BigDecimal below = BigDecimal.ZERO;
    BigDecimal odd = new BigDecimal(x);
    BigDecimal even = BigDecimal.ONE;
    for (int n = 1; n < 60 + 3 * x * x + 20 * Math.abs(x); n++) {
      above = above.add(odd, digits);
      below = below.add(even, digits);
      odd = odd.multiply(square.add(square)).divide(BigDecimal.valueOf(2L * n + 1), digits);
      even = even.multiply(square).divide(BigDecimal.valueOf(n), digits);
    }
    BigDecimal pi =
        new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494459");
    BigDecimal erf = above.add(above).divide(below.multiply(pi.sqrt(digits)), digits);
    return complement
        ? BigDecimal.ONE.subtract(erf).doubleValue()
        : Math.copySign(erf.doubleValue(), x);
  }

  /** The continued fraction of erfc, for large arguments. */
  private static double farTail(double x) {
    double fraction = x;
    for (int k = 40; k > 0; k--) {
      fraction = x + k / 2.0 / fraction;
    }
    return x > 30
        ? 0
        : StrictMath.exp(-x * x)
            * (1 - Math.fma(x, x, -x * x))
            / fraction
            / StrictMath.sqrt(Math.PI);
  }
}
