package dev.gantry.ports.entry;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.binary.Alignment;

/**
 * The layout of the memory that describes one launch. Every field but a value argument has 8 bytes.
 */
public final class LaunchBlock {
  /**
   * Set by any thread to stop the launch. The code reads it before each group, and in long loops.
   */
  public static final long STOP = 0;

  public static final long DIMENSIONS = 8;

  /** How many work-items the scratch memory has room for. */
  public static final long SLOTS = 16;

  /** The fields that have an entry for each axis. */
  public enum PerAxis {
    GLOBAL_SIZE(32),
    GLOBAL_OFFSET(56),
    LOCAL_SIZE(80),
    GROUP_COUNT(104);

    private final long start;

    PerAxis(long start) {
      this.start = start;
    }

    public long offset(int axis) {
      return start + (long) Long.BYTES * axis;
    }
  }

  private static final long ARGUMENTS = 128;
  private static final long ALIGNMENT = 16;

  private final long[] offsets;

  public LaunchBlock(KernelSignature kernel) {
    offsets = new long[kernel.parameters().size() + 1];
    offsets[0] = ARGUMENTS;
    for (Parameter parameter : kernel.parameters()) {
      long size =
          parameter.kind() == Parameter.Kind.VALUE ? parameter.type().size() : 2 * Long.BYTES;
      offsets[parameter.position() + 1] =
          offsets[parameter.position()] + Alignment.roundUp(size, ALIGNMENT);
    }
  }

  /**
   * Returns where a value is, or the address of a buffer, or the scratch offset of local memory.
   */
  public long argument(int position) {
    return offsets[position];
  }

  /** Returns where the size in bytes of a buffer or of local memory is. */
  public long argumentSize(int position) {
    return offsets[position] + Long.BYTES;
  }

  public long size() {
    return offsets[offsets.length - 1];
  }
}
