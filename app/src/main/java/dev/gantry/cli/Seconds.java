package dev.gantry.cli;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time limit: a number of seconds, such as {@code 2} or {@code 0.5}, or {@code 500ms}. */
final class Seconds implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d*)?|\\.\\d+)(s|ms)?");

  @Override
  public Duration convert(String text) {
    Matcher parts = FORM.matcher(text);
    long nanos =
        parts.matches()
            ? Math.round(Double.parseDouble(parts.group(1)) * (text.endsWith("ms") ? 1e6 : 1e9))
            : 0;
    if (nanos == 0) {
      throw new TypeConversionException(
          "it takes a positive number of seconds, such as 2 or 0.5, not '" + text + "'");
    }
    return Duration.ofNanos(nanos);
  }
}
