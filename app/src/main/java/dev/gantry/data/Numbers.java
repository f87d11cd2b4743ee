package dev.gantry.data;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.invoke.ValueEncoding;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads and writes the numbers of the kernel language as text. */
public final class Numbers {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d{1,4})?");
  private static final Pattern HEXADECIMAL = Pattern.compile("[+-]?0x\\p{XDigit}+");
  private static final Map<String, Double> SPECIAL =
      Map.of(
          "nan",
          Double.NaN,
          "inf",
          Double.POSITIVE_INFINITY,
          "+inf",
          Double.POSITIVE_INFINITY,
          "-inf",
          Double.NEGATIVE_INFINITY);

  private Numbers() {}

  /**
   * Returns the little-endian bytes of a comma list. A number that the type cannot hold is refused.
   */
  public static byte[] parseList(ScalarType type, String list) {
    var bytes = new ByteArrayOutputStream();
    for (String item : list.split(",", -1)) {
      String text = item.strip().toLowerCase(Locale.ROOT);
      long bits = type.isInteger() ? integerBits(type, text) : floatingBits(type, text);
      IntStream.range(0, type.size()).forEach(i -> bytes.write((int) (bits >>> (i * Byte.SIZE))));
    }
    return bytes.toByteArray();
  }

  /** Writes what a native function returned. */
  public static String format(NativeType type, Object result) {
    return switch (result) {
      case MemorySegment pointer -> "0x" + Long.toHexString(pointer.address());
      case Boolean flag -> flag ? "1" : "0";
      default ->
          format(
              type.asNumber(),
              ValueEncoding.encode(type.asNumber(), result).orElseThrow().buffer());
    };
  }

  /** Reads the next number of a buffer, as text that parses back to it. */
  static String format(ScalarType type, ByteBuffer in) {
    String text =
        switch (type) {
          case CHAR -> Byte.toString(in.get());
          case UCHAR -> Integer.toString(Byte.toUnsignedInt(in.get()));
          case SHORT -> Short.toString(in.getShort());
          case USHORT -> Integer.toString(Short.toUnsignedInt(in.getShort()));
          case INT -> Integer.toString(in.getInt());
          case UINT -> Integer.toUnsignedString(in.getInt());
          case LONG -> Long.toString(in.getLong());
          case ULONG -> Long.toUnsignedString(in.getLong());
          case HALF -> Float.toString(Float.float16ToFloat(in.getShort()));
          case FLOAT -> Float.toString(in.getFloat());
          case DOUBLE -> Double.toString(in.getDouble());
        };
    return text.replace("Infinity", "inf").toLowerCase(Locale.ROOT);
  }

  private static long integerBits(ScalarType type, String text) {
    BigDecimal value = exact(text);
    if (value.stripTrailingZeros().scale() > 0 || !type.holds(value.toBigInteger())) {
      throw doesNotFit(type, text);
    }
    return value.longValue();
  }

  private static long floatingBits(ScalarType type, String text) {
    Double special = SPECIAL.get(text);
    double value;
    if (special != null) {
      value = special;
    } else {
      BigDecimal exact = exact(text);
      value =
          switch (type) {
            case DOUBLE -> exact.doubleValue();
            case FLOAT -> exact.floatValue();
            default -> Float.float16ToFloat(Float.floatToFloat16(exact.floatValue()));
          };
      if (Double.isInfinite(value) || (value == 0 && exact.signum() != 0)) {
        throw doesNotFit(type, text);
      }
      value = Math.copySign(value, text.startsWith("-") ? -1 : 1);
    }
    return switch (type) {
      case DOUBLE -> Double.doubleToRawLongBits(value);
      case FLOAT -> Float.floatToRawIntBits((float) value);
      default -> Float.floatToFloat16((float) value);
    };
  }

  private static BigDecimal exact(String text) {
    if (HEXADECIMAL.matcher(text).matches()) {
      return new BigDecimal(new BigInteger(text.replace("0x", ""), 16));
    }
    if (!DECIMAL.matcher(text).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'" + text + "' is not a " + (SPECIAL.containsKey(text) ? "whole " : "") + "number");
    }
    return new BigDecimal(text);
  }

  private static GantryException doesNotFit(ScalarType type, String text) {
    return ErrorCode.INVALID_ARGUMENT.error(text + " does not fit the type " + type);
  }
}
