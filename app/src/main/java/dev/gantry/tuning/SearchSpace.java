package dev.gantry.tuning;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The values that the user has listed. Where there are none for the local size or the vectors, the
 * usual ones are searched.
 */
public record SearchSpace(
    Map<String, List<String>> defines,
    List<Size> locals,
    List<Integer> widths,
    List<Integer> rows) {
  /** The most candidates that one search takes. */
  public static final int MAX_CANDIDATES = 1000;

  private static final List<Integer> USUAL_WIDTHS = List.of(1, 4, 8, 16, 32, 64);
  private static final List<Integer> USUAL_ROWS = List.of(2, 4, 8);
  private static final long SMALLEST_GROUP = 32;
  private static final long LARGEST_GROUP = 1024;

  /**
   * Returns every combination of macros and local sizes, since one often suits only some of the
   * other. Each may also be left as the reference has it.
   */
  public List<Settings> shapes(Settings reference, List<Size> usualLocals) {
    List<Size> sizes = locals.isEmpty() ? usualLocals : locals;
    double count =
        defines.values().stream().mapToDouble(List::size).reduce(sizes.size() + 1, (a, b) -> a * b);
    if (count > MAX_CANDIDATES) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "there are %.0f combinations of macros and local sizes, and the limit is %d; list fewer values or local sizes"
              .formatted(count, MAX_CANDIDATES));
    }
    List<Settings> macros = List.of(reference);
    for (Map.Entry<String, List<String>> macro : defines.entrySet()) {
      macros =
          macros.stream()
              .flatMap(
                  some ->
                      macro.getValue().stream()
                          .map(value -> some.withDefine(macro.getKey(), value)))
              .toList();
    }
    return Stream.concat(Stream.of(reference), macros.stream())
        .flatMap(some -> Stream.concat(Stream.of(some), sizes.stream().map(some::withLocal)))
        .distinct()
        .toList();
  }

  /** Returns the vector widths and rows to try, of those that the options leave open. */
  public List<Settings> vectors(BuildOptions options, Range range) {
    List<Integer> someWidths =
        options.vectorWidth() != 0 ? List.of(0) : widths.isEmpty() ? USUAL_WIDTHS : widths;
    boolean oneRow = range.global().max() == range.global().volume();
    List<Integer> someRows =
        options.vectorRows() != 0 || (oneRow && rows.isEmpty())
            ? List.of()
            : rows.isEmpty() ? USUAL_ROWS : rows;
    List<Settings> all = new ArrayList<>();
    for (int width : someWidths) {
      all.add(Settings.DEFAULTS.withVectors(width, 0));
      if (!widths.isEmpty() || width == 0 || (width >= 8 && width <= 32)) {
        someRows.forEach(count -> all.add(Settings.DEFAULTS.withVectors(width, count)));
      }
    }
    return all.stream().filter(Settings::changeCode).distinct().toList();
  }

  /**
   * Returns sizes near the powers of two that divide a range, and are longest along the first axis.
   */
  public static List<Size> usualLocals(Size global, DeviceProperties device) {
    long most = Math.min(device.maxGroupSize(), LARGEST_GROUP);
    long least = Math.min(SMALLEST_GROUP, Math.min(most, global.volume()) / 4);
    List<Size> sizes = new ArrayList<>();
    for (long x : divisors(global.x(), Math.min(most, device.maxLocalSize().x()))) {
      long tallest = x == global.x() ? most : x;
      for (long y : divisors(global.y(), Math.min(tallest, device.maxLocalSize().y()))) {
        long deepest = y == global.y() ? tallest : y;
        for (long z : divisors(global.z(), Math.min(deepest, device.maxLocalSize().z()))) {
          sizes.add(new Size(x, y, z));
        }
      }
    }
    return sizes.stream().filter(size -> size.volume() >= least && size.volume() <= most).toList();
  }

  /** Returns the largest divisor up to each power of two. */
  private static List<Long> divisors(long size, long limit) {
    return LongStream.iterate(1, power -> power <= limit, power -> 2 * power)
        .map(
            power ->
                LongStream.iterate(power, divisor -> divisor - 1)
                    .filter(divisor -> size % divisor == 0)
                    .findFirst()
                    .orElseThrow())
        .distinct()
        .boxed()
        .toList();
  }
}
