package dev.gantry.domain.print;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * The digits of a finite number that is not negative, rounded from its exact value as C does.
 * Java's own formatter rounds the shortest decimal form, and so differs.
 *
 * @param alternate whether the point and trailing zeros are always kept
 */
record RealDigits(double value, boolean alternate) {
  private static final int USUAL_PRECISION = 6;
  private static final int FRACTION_BITS = 52;
  private static final int HEX_DIGITS = FRACTION_BITS / 4;

  /** Takes {@code f}, {@code e}, {@code g} or {@code a}, and a negative precision for none. */
  String inStyle(char style, int precision) {
    int digits = precision < 0 ? USUAL_PRECISION : precision;
    return switch (style) {
      case 'f' -> fixed(digits);
      case 'e' -> scientific(digits);
      case 'g' -> general(Math.max(digits, 1));
      default -> hexadecimal(precision);
    };
  }

  private String fixed(int decimals) {
    return plain(new BigDecimal(value), decimals);
  }

  private String scientific(int decimals) {
    int exponent = exponent(decimals + 1);
    return plain(new BigDecimal(value).scaleByPowerOfTen(-exponent), decimals)
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private String general(int significant) {
    int exponent = exponent(significant);
    String text =
        exponent < -4 || exponent >= significant
            ? scientific(significant - 1)
            : fixed(significant - 1 - exponent);
    return alternate || !text.contains(".") ? text : text.replaceFirst("\\.?0*+(?=e|$)", "");
  }

  private String hexadecimal(int precision) {
    int exponent = value == 0 ? 0 : Math.max(Math.getExponent(value), Double.MIN_EXPONENT);
    int kept = precision < 0 ? HEX_DIGITS : Math.min(precision, HEX_DIGITS);
    long scaled = (long) Math.rint(Math.scalb(value, 4 * kept - exponent));
    String digits = String.format(Locale.ROOT, "%0" + (kept + 1) + "x", scaled);
    String fraction =
        precision < 0
            ? digits.substring(1).replaceFirst("0+$", "")
            : digits.substring(1) + "0".repeat(precision - kept);
    return digits.charAt(0)
        + (alternate || !fraction.isEmpty() ? "." : "")
        + fraction
        + String.format(Locale.ROOT, "p%+d", exponent);
  }

  /** Returns the power of ten of the first digit, after rounding to some significant ones. */
  private int exponent(int significant) {
    BigDecimal rounded =
        new BigDecimal(value).round(new MathContext(significant, RoundingMode.HALF_EVEN));
    return rounded.precision() - rounded.scale() - 1;
  }

  private String plain(BigDecimal number, int decimals) {
    return number.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString()
        + (alternate && decimals == 0 ? "." : "");
  }
}
