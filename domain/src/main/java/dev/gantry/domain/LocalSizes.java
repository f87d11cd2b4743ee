package dev.gantry.domain;

/** Chooses a local size for a launch that has none. */
public final class LocalSizes {
  private static final long USUAL_GROUP = 256;
  private static final long USUAL_ROW = 64;
  private static final long VECTOR = 16;
  private static final long WARP = 32;

  private LocalSizes() {}

  /** Returns a size within the limits that divides the global size, and fills vectors well. */
  public static Size dividing(Size global, long maxGroupSize, Size maxLocalSize) {
    long group = Math.min(USUAL_GROUP, maxGroupSize);
    long row = global.y() > 1 ? Math.min(USUAL_ROW, group) : group;
    long x = bestDivisor(global.x(), Math.min(row, maxLocalSize.x()));
    long y = bestDivisor(global.y(), Math.min(group / x, maxLocalSize.y()));
    return new Size(x, y, bestDivisor(global.z(), Math.min(group / (x * y), maxLocalSize.z())));
  }

  /** Prefers one that fills whole vectors to a somewhat larger one. */
  private static long bestDivisor(long size, long limit) {
    long best = 1;
    for (long divisor = Math.min(size, limit); 4 * divisor > worth(best); divisor--) {
      if (size % divisor == 0 && worth(divisor) > worth(best)) {
        best = divisor;
      }
    }
    return best;
  }

  private static long worth(long divisor) {
    return divisor % VECTOR == 0 ? 4 * divisor : divisor;
  }

  /** Returns a size that fills a GPU well, for a launch whose last groups may be smaller. */
  public static Size filling(Size global, long maxGroupSize, Size maxLocalSize) {
    Size exact = dividing(global, maxGroupSize, maxLocalSize);
    Size rounded =
        Size.of(axis -> Long.highestOneBit(2 * Math.min(global.get(axis), USUAL_GROUP) - 1));
    Size full = dividing(rounded, maxGroupSize, maxLocalSize);
    return exact.x() % WARP == 0 && 2 * exact.volume() >= full.volume()
        ? exact
        : Size.of(axis -> Math.min(full.get(axis), global.get(axis)));
  }
}
