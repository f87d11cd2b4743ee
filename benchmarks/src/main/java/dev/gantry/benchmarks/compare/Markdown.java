package dev.gantry.benchmarks.compare;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;

/** Prints a report as it grows, and keeps its text. */
final class Markdown {
  private final StringBuilder text = new StringBuilder();
  private final PrintStream out;

  Markdown(PrintStream out) {
    this.out = out;
  }

  /** Writes a number with three significant digits. */
  static String number(double value) {
    return new BigDecimal(value, new MathContext(3)).toPlainString();
  }

  static String number(OptionalDouble value) {
    return value.isPresent() ? number(value.getAsDouble()) : "";
  }

  void paragraph(String paragraph) {
    line("");
    line(paragraph);
  }

  /** Starts a table whose first column is a label, and the others numbers. */
  void table(String label, List<String> columns) {
    line("");
    row(label, columns);
    row("---", Collections.nCopies(columns.size(), "---:"));
  }

  void row(String label, List<String> cells) {
    line(
        "| %-26s |".formatted(label)
            + cells.stream().map(cell -> " %9s |".formatted(cell)).collect(joining()));
  }

  void line(String line) {
    text.append(line).append('\n');
    out.println(line);
  }

  @Override
  public String toString() {
    return text.toString().stripLeading();
  }
}
