package dev.gantry.domain.invoke;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a Java object into the bytes of a scalar, vector or struct argument. Nothing is rounded.
 */
public final class ValueEncoding {
  private ValueEncoding() {}

  /** Returns nothing if the object does not suit the type. */
  public static Optional<Bytes> encode(DataType type, @Nullable Object value) {
    if (value instanceof MemorySegment raw) {
      return raw.byteSize() == type.size()
          ? Optional.of(Bytes.copyOf(raw.toArray(JAVA_BYTE)))
          : Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.allocate(type.size()).order(ByteOrder.LITTLE_ENDIAN);
    boolean suits =
        switch (type) {
          case ScalarType scalar -> put(scalar, value, bytes);
          case DataType.Vector(ScalarType component, int length, _) ->
              value != null
                  && value.getClass().isArray()
                  && Array.getLength(value) == length
                  && IntStream.range(0, length)
                      .allMatch(i -> put(component, Array.get(value, i), bytes));
          case DataType.Struct struct ->
              struct.isOpaque()
                  && typeOf(value)
                      .filter(own -> own.size() == struct.size() && put(own, value, bytes))
                      .isPresent();
        };
    return suits ? Optional.of(Bytes.copyOf(bytes.array())) : Optional.empty();
  }

  /** Says what {@link #encode} takes for a type. */
  public static String expected(DataType type) {
    return switch (type) {
      case ScalarType.FLOAT -> "a Float";
      case ScalarType.DOUBLE -> "a Double";
      case ScalarType.HALF -> "a MemorySegment of 2 bytes";
      case ScalarType integer ->
          (integer.size() == Long.BYTES ? "a Long or an Integer" : "an Integer")
              + " that fits "
              + integer;
      case DataType.Vector(ScalarType component, int length, _) ->
          "an array of " + length + " " + component + " values";
      case DataType.Struct struct ->
          (struct.isOpaque() ? "a number or " : "")
              + "a MemorySegment of "
              + struct.size()
              + " bytes";
    };
  }

  private static Optional<ScalarType> typeOf(@Nullable Object number) {
    return Optional.ofNullable(
        switch (number) {
          case Byte _ -> ScalarType.CHAR;
          case Short _ -> ScalarType.SHORT;
          case Integer _ -> ScalarType.INT;
          case Long _ -> ScalarType.LONG;
          case Float _ -> ScalarType.FLOAT;
          case Double _ -> ScalarType.DOUBLE;
          case null, default -> null;
        });
  }

  private static boolean put(ScalarType type, @Nullable Object value, ByteBuffer bytes) {
    OptionalLong bits =
        switch (value) {
          case Float number when type == ScalarType.FLOAT ->
              OptionalLong.of(Float.floatToRawIntBits(number));
          case Double number when type == ScalarType.DOUBLE ->
              OptionalLong.of(Double.doubleToRawLongBits(number));
          case Byte number -> integer(type, number, Byte.BYTES);
          case Short number -> integer(type, number, Short.BYTES);
          case Integer number -> integer(type, number, Integer.BYTES);
          // A long is the only way to write the larger values of a uint.
          case Long number when type.size() == Long.BYTES || type == ScalarType.UINT ->
              integer(type, number, Long.BYTES);
          case null, default -> OptionalLong.empty();
        };
    for (int i = 0; bits.isPresent() && i < type.size(); i++) {
      bytes.put((byte) (bits.getAsLong() >>> (i * Byte.SIZE)));
    }
    return bits.isPresent();
  }

  private static OptionalLong integer(ScalarType type, long value, int javaSize) {
    return type.isInteger() && (javaSize == type.size() || type.holds(BigInteger.valueOf(value)))
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  /** Says what an argument is, for a message. */
  public static String describe(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Number number -> "the " + number.getClass().getSimpleName() + " " + number;
      case MemorySegment segment ->
          "a "
              + (segment.isNative() ? "" : "heap ")
              + "MemorySegment of "
              + segment.byteSize()
              + " bytes";
      default ->
          value.getClass().isArray()
              ? value.getClass().componentType().getSimpleName()
                  + "["
                  + Array.getLength(value)
                  + "]"
              : value.getClass().getSimpleName();
    };
  }
}
