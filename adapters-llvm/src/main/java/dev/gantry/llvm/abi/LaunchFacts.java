package dev.gantry.llvm.abi;

import dev.gantry.domain.Size;
import dev.gantry.domain.Variant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a variant of a kernel may assume about its launches.
 *
 * @param smallIds whether every global id and size is below 2^31
 * @param largestObject the most bytes that a buffer or an array has
 * @param disjoint whether no two buffer arguments overlap
 * @param few whether a launch has few work-items, so that compiling may take longer than all its
 *     runs
 */
public record LaunchFacts(
    List<Axis> axes,
    boolean smallIds,
    long largestObject,
    boolean disjoint,
    boolean few,
    ArgumentFacts arguments) {
  /** Up to this many work-items count as few. */
  public static final long FEW = 2048;

  /** The size of object up to which every 32-bit index and byte offset is safe from wrapping. */
  public static final long SMALL_OBJECT = (1L << 31) - (1L << 24);

  /** The most work-items that a work-group has. */
  public static final long MAX_GROUP_SIZE = 1 << 16;

  /** A kernel that cannot see its groups is run in tiles, which may be larger. */
  public static final long MAX_TILE_SIZE = 1 << 24;

  /**
   * The size of the groups along one axis.
   *
   * @param size their size if that is exact, and else a rough one to plan for
   * @param multiple a number that divides the size of every group
   */
  public record Axis(long size, boolean exact, long multiple) {
    public static Axis exactly(long size) {
      return new Axis(size, true, size);
    }

    /** Returns a bound on the local ids. */
    public long limit() {
      return exact ? size : MAX_TILE_SIZE;
    }
  }

  /**
   * Reads the facts of a variant. Those that it lacks take the value that holds for every launch.
   */
  public static LaunchFacts of(Variant variant) {
    Map<String, Long> facts = variant.facts();
    return new LaunchFacts(
        IntStream.range(0, Size.DIMENSIONS)
            .mapToObj(
                axis ->
                    new Axis(
                        facts.getOrDefault("size" + axis, axis == 0 ? 64L : 1L),
                        facts.getOrDefault("exact" + axis, 0L) != 0,
                        facts.getOrDefault("multiple" + axis, 1L)))
            .toList(),
        facts.getOrDefault("smallIds", 0L) != 0,
        facts.getOrDefault("largestObject", Long.MAX_VALUE),
        facts.getOrDefault("disjoint", 0L) != 0,
        facts.getOrDefault("few", 0L) != 0,
        ArgumentFacts.of(facts));
  }

  public Variant toVariant(String kernel) {
    Map<String, Long> facts =
        new HashMap<>(
            Map.of(
                "smallIds",
                smallIds ? 1L : 0L,
                "largestObject",
                largestObject,
                "disjoint",
                disjoint ? 1L : 0L,
                "few",
                few ? 1L : 0L));
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      facts.put("size" + axis, axis(axis).size());
      facts.put("exact" + axis, axis(axis).exact() ? 1L : 0L);
      facts.put("multiple" + axis, axis(axis).multiple());
    }
    arguments.addTo(facts);
    return new Variant(kernel, facts);
  }

  public Axis axis(int axis) {
    return axes.get(axis);
  }

  public Size groupSize() {
    return Size.of(axis -> axis(axis).size());
  }
}
