package dev.gantry.domain;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, in one to three dimensions. An empty range runs nothing.
 *
 * @param local the size of a work-group, or null for the device to choose
 * @param offset the global id of the first work-item
 */
public record Range(int dimensions, Size global, @Nullable Size local, Size offset)
    implements Serializable {
  private static final long MAX_EXTENT = 1L << 62;

  public Range {
    requireDimensions(dimensions);
    if (global.min() < 0 || offset.min() < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("a range cannot have a negative size or offset");
    }
    if (local != null && local.min() < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("a local size must be at least 1, not " + local);
    }
    if (isTooLarge(global) || offset.max() >= MAX_EXTENT || (local != null && isTooLarge(local))) {
      throw ErrorCode.INVALID_ARGUMENT.error("a range's sizes and offsets must stay below 2^62");
    }
  }

  /** Returns a range with the given global size in each dimension. */
  public static Range of(long... global) {
    requireDimensions(global.length);
    return new Range(global.length, padded(global, 1), null, Size.ZERO);
  }

  /** Returns a range as CUDA states it: so many blocks, of one thread until {@link #withBlock}. */
  public static Range grid(long... blocks) {
    return of(blocks).withBlock(1);
  }

  /** Keeps the number of blocks, and sets their size, which may have more dimensions or fewer. */
  public Range withBlock(long... threads) {
    requireDimensions(threads.length);
    Size block = padded(threads, 1);
    return new Range(
        Math.max(dimensions, threads.length),
        Size.of(
            axis -> {
              long blocks =
                  local == null
                      ? global.get(axis)
                      : Math.ceilDiv(global.get(axis), local.get(axis));
              long size = Math.max(block.get(axis), 1);
              return blocks > MAX_EXTENT / size ? MAX_EXTENT : blocks * size;
            }),
        block,
        offset);
  }

  public Range withLocal(long... local) {
    requireSameDimensions("local size", local);
    return new Range(dimensions, global, padded(local, 1), offset);
  }

  public Range withOffset(long... offset) {
    requireSameDimensions("offset", offset);
    return new Range(dimensions, global, local, padded(offset, 0));
  }

  public boolean isEmpty() {
    return global.min() == 0;
  }

  private void requireSameDimensions(String what, long[] values) {
    if (values.length != dimensions) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the "
              + what
              + " has "
              + values.length
              + " dimension(s), and the global size has "
              + dimensions);
    }
  }

  private static void requireDimensions(int dimensions) {
    if (dimensions < 1 || dimensions > Size.DIMENSIONS) {
      throw ErrorCode.INVALID_ARGUMENT.error("a range has 1 to 3 dimensions, not " + dimensions);
    }
  }

  private static boolean isTooLarge(Size size) {
    return size.max() >= MAX_EXTENT
        || (double) size.x() * (double) size.y() * (double) size.z() >= (double) MAX_EXTENT;
  }

  private static Size padded(long[] values, long rest) {
    return Size.of(dimension -> dimension < values.length ? values[dimension] : rest);
  }
}
