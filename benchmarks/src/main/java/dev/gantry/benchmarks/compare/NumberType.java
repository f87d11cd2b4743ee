package dev.gantry.benchmarks.compare;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import com.google.gson.annotations.SerializedName;
import java.lang.foreign.MemorySegment;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** The types in {@code jobs.json}, which have NumPy's names. Signedness makes no difference. */
enum NumberType {
  @SerializedName(value = "int8", alternate = "uint8")
  BYTE(Byte.BYTES),
  @SerializedName(value = "int16", alternate = "uint16")
  SHORT(Short.BYTES),
  @SerializedName(value = "int32", alternate = "uint32")
  INT(Integer.BYTES),
  @SerializedName(value = "int64", alternate = "uint64")
  LONG(Long.BYTES),
  @SerializedName("float32")
  FLOAT(Float.BYTES),
  @SerializedName("float64")
  DOUBLE(Double.BYTES);

  private final int size;

  NumberType(int size) {
    this.size = size;
  }

  int size() {
    return size;
  }

  Number box(double value) {
    return switch (this) {
      case BYTE -> Byte.valueOf((byte) (long) value);
      case SHORT -> Short.valueOf((short) (long) value);
      case INT -> Integer.valueOf((int) (long) value);
      case LONG -> Long.valueOf((long) value);
      case FLOAT -> Float.valueOf((float) value);
      case DOUBLE -> Double.valueOf(value);
    };
  }

  void set(MemorySegment values, long index, double value) {
    switch (this) {
      case BYTE -> values.setAtIndex(JAVA_BYTE, index, (byte) (long) value);
      case SHORT -> values.setAtIndex(JAVA_SHORT, index, (short) (long) value);
      case INT -> values.setAtIndex(JAVA_INT, index, (int) (long) value);
      case LONG -> values.setAtIndex(JAVA_LONG, index, (long) value);
      case FLOAT -> values.setAtIndex(JAVA_FLOAT, index, (float) value);
      case DOUBLE -> values.setAtIndex(JAVA_DOUBLE, index, value);
    }
  }

  /**
   * Returns the share of values that differ. Floating-point values may be off by a thousandth, and
   * those near zero by a little of what is usual in the buffer.
   */
  double shareThatDiffers(MemorySegment actual, MemorySegment expected) {
    if (actual.mismatch(expected) < 0) {
      return 0;
    }
    long count = expected.byteSize() / size;
    LongPredicate agrees;
    if (this == FLOAT || this == DOUBLE) {
      double slack = slack(expected);
      agrees = i -> isClose(real(actual, i), real(expected, i), slack);
    } else {
      agrees = i -> actual.asSlice(i * size, size).mismatch(expected.asSlice(i * size, size)) < 0;
    }
    return (double) LongStream.range(0, count).filter(agrees.negate()).count() / count;
  }

  private double slack(MemorySegment values) {
    long count = values.byteSize() / size;
    long stride = (count / 10_000) | 1;
    double[] sample =
        LongStream.iterate(0, i -> i < count, i -> i + stride)
            .mapToDouble(i -> Math.abs(real(values, i)))
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    return sample.length == 0
        ? 0
        : 1e-4 * sample[sample.length / 2] + 1e-6 * sample[sample.length - 1];
  }

  private static boolean isClose(double actual, double expected, double slack) {
    return Double.isFinite(expected)
        ? Math.abs(actual - expected) <= slack + 1e-3 * Math.abs(expected)
        : Double.compare(actual, expected) == 0;
  }

  private double real(MemorySegment values, long index) {
    return this == FLOAT
        ? values.getAtIndex(JAVA_FLOAT, index)
        : values.getAtIndex(JAVA_DOUBLE, index);
  }
}
