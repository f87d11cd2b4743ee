package dev.gantry.benchmarks.compare;

import com.google.errorprone.annotations.FormatMethod;
import dev.gantry.benchmarks.compare.Contender.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Draws each kernel's ratio to the fastest peer as a bar, on a logarithmic scale, in SVG. */
final class Chart {
  private static final List<String> COLORS =
      List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00");
  private static final int LEFT = 50;
  private static final int TOP = 60;
  private static final int LABELS = 110;
  private static final int BAR = 11;
  private static final int DOUBLING = 44;
  private static final int LEAST_WIDTH = 560;

  private final List<Result> results;
  private final List<String> sets;
  private final int highest;
  private final int lowest;
  private final int width;
  private final StringBuilder svg = new StringBuilder();

  private Chart(List<Result> all) {
    results =
        all.stream()
            .filter(result -> result.ratio(Role.PEER).isPresent())
            .sorted(Comparator.comparingDouble(Chart::doublings).reversed())
            .toList();
    sets = all.stream().map(Result::set).distinct().toList();
    highest = Math.max(1, (int) Math.ceil(doublings(results.getFirst())));
    lowest = Math.min(0, (int) Math.floor(doublings(results.getLast())));
    width = Math.max(LEAST_WIDTH, LEFT + BAR * (results.size() + 2));
  }

  /** Returns the chart, unless no kernel has a ratio. */
  static Optional<String> of(List<Result> results) {
    return Result.meanRatio(results, Role.PEER).stream()
        .mapToObj(mean -> new Chart(results).draw(mean))
        .findFirst();
  }

  private String draw(double mean) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f' font-family='sans-serif'"
            + " font-size='10'>",
        width, y(lowest) + LABELS);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add(
        "<text x='%d' y='22' font-size='14'>Gantry's speed over the fastest peer's: geometric mean"
            + " %s</text>",
        LEFT, Markdown.number(mean));
    for (int i = 0; i < sets.size(); i++) {
      add("<rect x='%d' y='34' width='10' height='10' fill='%s'/>", LEFT + 90 * i, color(i));
      add("<text x='%d' y='43'>set %s</text>", LEFT + 90 * i + 14, escaped(sets.get(i)));
    }
    for (int level = lowest; level <= highest; level++) {
      add("<path d='M%d %.1fH%d' stroke='%s'/>", LEFT, y(level), width - BAR, lineColor(level));
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s×</text>",
          LEFT - 6, y(level) + 3, Markdown.number(Math.pow(2, level)));
    }
    for (int i = 0; i < results.size(); i++) {
      drawBar(LEFT + BAR * i, results.get(i));
    }
    add("</svg>");
    return svg.toString();
  }

  private void drawBar(int x, Result result) {
    add(
        "<path d='M%d %.1fV%.1fh%dV%.1fz' fill='%s'/>",
        x, y(0), y(doublings(result)), BAR - 2, y(0), color(sets.indexOf(result.set())));
    add(
        "<text transform='translate(%d %.1f) rotate(-90)' text-anchor='end'>%s</text>",
        x + BAR - 3, y(lowest) + 6, result.kernel());
  }

  private double y(double level) {
    return TOP + (highest - level) * DOUBLING;
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static double doublings(Result result) {
    return Math.log(result.ratio(Role.PEER).orElseThrow()) / Math.log(2);
  }

  private static String color(int set) {
    return COLORS.get(set % COLORS.size());
  }

  private static String lineColor(int level) {
    return level == 0 ? "black" : "#ddd";
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
