package dev.gantry.domain.print;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A format of OpenCL C's or C's {@code printf}, with one character for each byte. */
public record PrintFormat(List<Piece> pieces) {
  /** A width or a precision that the format leaves out. */
  public static final int ABSENT = -1;

  /** A width or a precision that is the next argument. */
  public static final int FROM_ARGUMENT = -2;

  private static final Pattern PIECE =
      Pattern.compile(
          "%([-+"
              + " #0]*+)(\\*|\\d{1,9})?(?:\\.(\\*|\\d{0,9}))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|[lLjzt])?([diouxXfFeEgGaAcsp])|%%?|[^%]+");

  /** A part of a format. */
  public sealed interface Piece {}

  /** Text that is printed as it is. So is a conversion that neither language defines. */
  public record Literal(String text) implements Piece {}

  /**
   * The place of an argument.
   *
   * @param components of a vector, or else 1
   * @param modifier the letters that give the argument's size, such as {@code hh}
   */
  public record Conversion(
      String flags, int width, int precision, int components, String modifier, char specifier)
      implements Piece {
    public boolean has(char flag) {
      return flags.indexOf(flag) >= 0;
    }

    public boolean isFloating() {
      return "fFeEgGaA".indexOf(specifier) >= 0;
    }

    public boolean isSigned() {
      return specifier == 'd' || specifier == 'i';
    }

    /** Returns how many bits of an integer are printed, given how many the argument has. */
    public int integerBits(int given) {
      return switch (modifier) {
        case "hh" -> Byte.SIZE;
        case "h" -> Short.SIZE;
        case "hl" -> Integer.SIZE;
        case "" -> specifier == 'p' ? Long.SIZE : components > 1 ? given : Integer.SIZE;
        default -> Long.SIZE;
      };
    }

    /** Returns how many arguments come before the value, as its width and its precision. */
    public int leadingArguments() {
      return (width == FROM_ARGUMENT ? 1 : 0) + (precision == FROM_ARGUMENT ? 1 : 0);
    }

    /** Spells the conversion of one component, with another modifier. */
    public String spelled(String newModifier) {
      return "%" + flags + spelled("", width) + spelled(".", precision) + newModifier + specifier;
    }

    private static String spelled(String prefix, int number) {
      return number == ABSENT ? "" : prefix + (number == FROM_ARGUMENT ? "*" : number);
    }
  }

  public static PrintFormat parse(String format) {
    return new PrintFormat(PIECE.matcher(format).results().map(PrintFormat::piece).toList());
  }

  /** Returns the positions, among the arguments after the format, of those that are strings. */
  public Set<Integer> stringArguments() {
    Set<Integer> positions = new HashSet<>();
    int position = 0;
    for (Piece piece : pieces) {
      if (piece instanceof Conversion conversion) {
        position += conversion.leadingArguments() + 1;
        if (conversion.specifier() == 's') {
          positions.add(position - 1);
        }
      }
    }
    return positions;
  }

  private static Piece piece(MatchResult match) {
    if (match.group(6) == null) {
      return new Literal(match.group().equals("%%") ? "%" : match.group());
    }
    return new Conversion(
        match.group(1),
        number(match.group(2)),
        number(match.group(3)),
        Math.max(number(match.group(4)), 1),
        Objects.toString(match.group(5), ""),
        match.group(6).charAt(0));
  }

  private static int number(@Nullable String digits) {
    return digits == null
        ? ABSENT
        : digits.equals("*") ? FROM_ARGUMENT : Integer.parseInt("0" + digits);
  }
}
