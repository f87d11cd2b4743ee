package dev.gantry.builtins;

import dev.gantry.domain.ScalarType;
import java.util.Random;
import java.util.stream.DoubleStream;

/** Arguments for the maths functions: every pair of special values, and then seeded random ones. */
final class Operands {
  private static final double[] SPECIAL =
      DoubleStream.of(
              0,
              0.25,
              0.5,
              1,
              1.5,
              2,
              3,
              0x1p23 + 1,
              0x1p52 + 1,
              Math.PI / 2,
              Math.PI,
              35.03,
              88.7,
              89.4,
              103,
              171.6,
              709.7,
              710.4,
              744,
              Float.MIN_VALUE,
              Float.MIN_NORMAL,
              Float.MAX_VALUE,
              Double.MIN_VALUE,
              Double.MIN_NORMAL,
              Double.MAX_VALUE,
              Double.POSITIVE_INFINITY,
              Double.NaN)
          .flatMap(value -> DoubleStream.of(value, -value))
          .toArray();
  private static final int[] SPECIAL_COUNTS = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    -3,
    128,
    -149,
    1024,
    -1074,
    (1 << 24) + 1,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE
  };

  final double[] x;
  final double[] y;
  final double[] z;
  final int[] n;

  private final boolean single;
  private final Random random = new Random(1);

  Operands(ScalarType type, int samples) {
    single = type == ScalarType.FLOAT;
    int pairs = SPECIAL.length * SPECIAL.length;
    x = new double[pairs + samples];
    y = new double[x.length];
    z = new double[x.length];
    n = new int[x.length];
    for (int i = 0; i < x.length; i++) {
      boolean special = i < pairs;
      x[i] = rounded(special ? SPECIAL[i % SPECIAL.length] : any());
      y[i] = rounded(special ? SPECIAL[i / SPECIAL.length] : any());
      if (!special && i % 4 == 0) {
        // The power is then anywhere in the type's range, which magnifies the logarithm's error
        // most.
        x[i] = rounded(random.nextDouble(0.5, 2));
        y[i] = rounded(random.nextDouble(-1, 1) * (single ? 88 : 709) / Math.log(x[i]));
      }
      z[i] = rounded(special ? SPECIAL[random.nextInt(SPECIAL.length)] : addend(x[i] * y[i]));
      n[i] =
          special
              ? SPECIAL_COUNTS[i / SPECIAL.length % SPECIAL_COUNTS.length]
              : random.nextInt() >> random.nextInt(18, 31);
    }
  }

  private double any() {
    return switch (random.nextInt(8)) {
      case 0, 1 ->
          single
              ? Float.intBitsToFloat(random.nextInt())
              : Double.longBitsToDouble(random.nextLong());
      case 2 -> random.nextDouble(-2, 2);
      case 3 -> random.nextGaussian() * (single ? 50 : 400);
      case 4 -> random.nextInt(-3, 4) + Math.scalb(random.nextGaussian(), -random.nextInt(40));
      case 5 ->
          (random.nextLong() >> random.nextInt(28, 62))
              * (random.nextBoolean() ? Math.PI / 2 : 0.5);
      default -> Math.scalb(random.nextGaussian(), random.nextInt(-8, 12));
    };
  }

  /** Often one that cancels the product, or lies around its last digit. */
  private double addend(double product) {
    return switch (random.nextInt(3)) {
      case 0 -> -product;
      case 1 ->
          Math.scalb(product * random.nextInt(-4, 5), random.nextInt(-120, 60) / (single ? 2 : 1));
      default -> any();
    };
  }

  private double rounded(double value) {
    return single ? (float) value : value;
  }
}
