package dev.gantry.benchmarks.compare;

import dev.gantry.domain.Range;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A launch of a kernel, as {@code jobs.json} states it.
 *
 * @param args in the order of the kernel's parameters
 * @param output the buffer that is checked
 * @param mayDiffer the share of its values that may differ, where rounding decides a branch
 */
record Job(
    String kernel,
    List<Long> global,
    @Nullable List<Long> local,
    Map<String, Input> args,
    String output,
    double mayDiffer) {

  /** Returns the range, with its longest sides halved until it has no more than some work-items. */
  Range range(long mostItems) {
    long[] sizes = toArray(global);
    long[] group = local == null ? new long[] {1, 1, 1} : toArray(local);
    while (Range.of(sizes).global().volume() > mostItems) {
      Optional<Integer> longest =
          IntStream.range(0, sizes.length)
              .filter(axis -> sizes[axis] >= 2 * group[axis])
              .boxed()
              .max(Comparator.comparingLong(axis -> sizes[axis]));
      if (longest.isEmpty()) {
        break;
      }
      int axis = longest.get();
      sizes[axis] = sizes[axis] / (2 * group[axis]) * group[axis];
    }
    return local == null ? Range.of(sizes) : Range.of(sizes).withLocal(group);
  }

  private static long[] toArray(List<Long> sizes) {
    return sizes.stream().mapToLong(Long::longValue).toArray();
  }
}
