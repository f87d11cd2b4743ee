package dev.gantry.llvm.cpu;

import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.ports.entry.KernelLayout;
import java.util.List;

/** Splits a range into the groups that the threads share out. */
final class GroupSizes {
  static final Size MAX_LOCAL_SIZE = Size.of(_ -> LaunchFacts.MAX_GROUP_SIZE);

  private static final long LARGEST_TILE = 8192;
  private static final long TILES_PER_THREAD = 16;
  private static final long TALL_TILE = 64;

  private GroupSizes() {}

  /** Returns the user's local size, or else one that divides the range and fills vectors well. */
  static Size forKernelThatObserves(Range range) {
    return range.local() != null
        ? range.local()
        : LocalSizes.dividing(range.global(), LaunchFacts.MAX_GROUP_SIZE, MAX_LOCAL_SIZE);
  }

  /**
   * Returns the tile for a kernel that cannot tell what its groups are, whatever the user asked
   * for. A tile is long in the direction of the lanes, to stream through memory. If the rows share
   * loads it is narrow and tall, so that what they share stays in the cache.
   */
  static Size tileFor(Size global, KernelLayout layout, int threads) {
    int laneAxis = (int) layout.laneAxis();
    long budget = Math.clamp(global.volume() / (threads * TILES_PER_THREAD), 1, LARGEST_TILE);
    long[] tile = new long[Size.DIMENSIONS];
    boolean tall = layout.rowsShareLines() && global.get(laneAxis == 0 ? 1 : 0) > 1;
    budget /= layout.step().volume();
    for (int axis : List.of(laneAxis, laneAxis == 0 ? 1 : 0, laneAxis == 2 ? 1 : 2)) {
      long step = layout.step().get(axis);
      long most = !tall ? Long.MAX_VALUE : axis == laneAxis ? 1 : Math.ceilDiv(TALL_TILE, step);
      long gangs = Math.clamp(budget, 1, Math.min(most, Math.ceilDiv(global.get(axis), step)));
      tile[axis] = gangs * step;
      budget /= gangs;
    }
    return Size.of(axis -> Math.min(tile[axis], global.get(axis)));
  }
}
