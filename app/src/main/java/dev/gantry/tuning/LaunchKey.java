package dev.gantry.tuning;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a tuning knows of a launch.
 *
 * @param arguments a word for each: a value's bytes, or the size of a buffer or of local memory
 */
public record LaunchKey(String kernel, Range range, List<String> arguments) {
  public LaunchKey {
    arguments = List.copyOf(arguments);
  }

  /** Returns the global size, as {@code --global} takes it. */
  public String global() {
    return spell(range.global(), range.dimensions());
  }

  /** Whether another launch runs the same kernel on the same work-items, in whatever groups. */
  public boolean hasItems(String otherKernel, Range other) {
    return kernel.equals(otherKernel)
        && range.dimensions() == other.dimensions()
        && range.global().equals(other.global())
        && range.offset().equals(other.offset());
  }

  static String spell(Size size, int dimensions) {
    return IntStream.range(0, dimensions)
        .mapToObj(axis -> String.valueOf(size.get(axis)))
        .collect(joining(","));
  }
}
