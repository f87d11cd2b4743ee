package dev.gantry.builtins;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ScalarType;
import java.util.List;

/** A row of {@code maths.txt}: a call, its bound in ulp, and its reference in C. */
record MathsCase(String call, double bound, String reference) {
  static List<MathsCase> of(ScalarType type) {
    return Bytes.resource(MathsCase.class, "maths.txt")
        .orElseThrow()
        .text()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .filter(line -> type == ScalarType.FLOAT || !line.startsWith("half_"))
        .map(MathsCase::parse)
        .toList();
  }

  private static MathsCase parse(String line) {
    String[] cells = line.split(" \\| ", -1);
    return new MathsCase(
        cells[0],
        Double.parseDouble(cells[1]),
        cells.length > 2 ? cells[2] : cells[0].replaceFirst("\\(", "l("));
  }
}
