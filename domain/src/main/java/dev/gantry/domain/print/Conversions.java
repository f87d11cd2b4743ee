package dev.gantry.domain.print;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.print.PrintFormat.Conversion;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats arguments as C's {@code printf} does, and the components of a vector with commas. */
final class Conversions {
  /** The largest width or precision. C asks that 4,095 work. */
  private static final int MAX_FIELD = 1 << 16;

  private Conversions() {}

  /** A conversion that lacks an argument of its kind is printed as it is spelled. */
  static String format(PrintFormat format, Deque<Printed> arguments) {
    var text = new StringBuilder();
    for (PrintFormat.Piece piece : format.pieces()) {
      text.append(
          switch (piece) {
            case PrintFormat.Literal literal -> literal.text();
            case Conversion conversion ->
                convert(withFields(conversion, arguments), arguments.poll());
          });
    }
    return text.toString();
  }

  private static Conversion withFields(Conversion conversion, Deque<Printed> arguments) {
    long width =
        conversion.width() == PrintFormat.FROM_ARGUMENT
            ? integer(arguments.poll())
            : Math.max(conversion.width(), 0);
    long precision =
        conversion.precision() == PrintFormat.FROM_ARGUMENT
            ? integer(arguments.poll())
            : conversion.precision();
    return new Conversion(
        conversion.flags() + (width < 0 ? "-" : ""),
        width == 0 ? PrintFormat.ABSENT : Math.clamp(Math.abs(width), 0, MAX_FIELD),
        Math.clamp(precision, PrintFormat.ABSENT, MAX_FIELD),
        conversion.components(),
        conversion.modifier(),
        conversion.specifier());
  }

  private static int integer(@Nullable Printed argument) {
    return argument instanceof Printed.Integers(int _, List<Long> values) && !values.isEmpty()
        ? values.getFirst().intValue()
        : 0;
  }

  private static String convert(Conversion conversion, @Nullable Printed argument) {
    boolean string = conversion.specifier() == 's';
    Stream<String> components =
        switch (argument) {
          case Printed.Text(String text) when string -> Stream.of(string(conversion, text));
          case Printed.Reals(List<Double> values) when conversion.isFloating() ->
              values.stream().map(value -> real(conversion, value));
          case Printed.Integers(int bits, List<Long> values)
              when !string && !conversion.isFloating() ->
              values.stream().map(value -> integer(conversion, value, bits));
          case null, default -> Stream.of(conversion.spelled(conversion.modifier()));
        };
    return components.limit(conversion.components()).collect(joining(","));
  }

  private static String string(Conversion conversion, String text) {
    int precision = conversion.precision();
    return padded(
        conversion,
        "",
        precision < 0 || precision > text.length() ? text : text.substring(0, precision),
        false);
  }

  private static String integer(Conversion conversion, long given, int givenBits) {
    char specifier = conversion.specifier();
    if (specifier == 'c') {
      return padded(conversion, "", Character.toString((int) given & 0xff), false);
    }
    int unused = Long.SIZE - Math.min(conversion.integerBits(givenBits), givenBits);
    long value = conversion.isSigned() ? given << unused >> unused : given << unused >>> unused;
    boolean negative = conversion.isSigned() && value < 0;
    int radix = specifier == 'o' ? 8 : "xXp".indexOf(specifier) >= 0 ? 16 : 10;
    String digits =
        value == 0 && conversion.precision() == 0
            ? ""
            : Long.toUnsignedString(negative ? -value : value, radix);
    digits = "0".repeat(Math.max(conversion.precision() - digits.length(), 0)) + digits;
    if (radix == 8 && conversion.has('#') && !digits.startsWith("0")) {
      digits = "0" + digits;
    }
    boolean marked = specifier == 'p' || (radix == 16 && conversion.has('#') && value != 0);
    String prefix = conversion.isSigned() ? sign(conversion, negative) : marked ? "0x" : "";
    return inCase(conversion, padded(conversion, prefix, digits, conversion.precision() < 0));
  }

  /** A NaN has no sign here, since that differs between devices and optimisation levels. */
  private static String real(Conversion conversion, double value) {
    String sign = sign(conversion, Double.compare(value, 0) < 0);
    char style = Character.toLowerCase(conversion.specifier());
    return inCase(
        conversion,
        Double.isFinite(value)
            ? padded(
                conversion,
                style == 'a' ? sign + "0x" : sign,
                new RealDigits(Math.abs(value), conversion.has('#'))
                    .inStyle(style, conversion.precision()),
                true)
            : padded(conversion, sign, Double.isNaN(value) ? "nan" : "inf", false));
  }

  private static String sign(Conversion conversion, boolean negative) {
    return negative ? "-" : conversion.has('+') ? "+" : conversion.has(' ') ? " " : "";
  }

  private static String inCase(Conversion conversion, String text) {
    return Character.isUpperCase(conversion.specifier()) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private static String padded(
      Conversion conversion, String prefix, String body, boolean takesZeros) {
    int room = Math.max(conversion.width() - prefix.length() - body.length(), 0);
    if (conversion.has('-')) {
      return prefix + body + " ".repeat(room);
    }
    return takesZeros && conversion.has('0')
        ? prefix + "0".repeat(room) + body
        : " ".repeat(room) + prefix + body;
  }
}
