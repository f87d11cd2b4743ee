package dev.gantry.ports.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import java.util.ArrayList;
import java.util.List;

/**
 * A box of equal work-groups within a range.
 *
 * @param firstGroup the id of its first group in the range
 */
public record Dispatch(Size localSize, Size groups, Size firstGroup) {
  private static final long MAX_DISPATCHES = 1 << 16;

  /** A run of equal groups along one axis. */
  private record Run(long localSize, long groups, long firstGroup) {}

  /** Covers a range exactly, with smaller groups at an edge that the local size does not divide. */
  public static List<Dispatch> covering(
      KernelSignature kernel, Size global, Size local, Size maxGroups) {
    // A shader counts the work-items of a dispatch in 32 bits.
    Size most = Size.of(axis -> Math.min(maxGroups.get(axis), Integer.MAX_VALUE / local.get(axis)));
    if (Size.of(axis -> Math.ceilDiv(global.get(axis) / local.get(axis), most.get(axis))).volume()
        > MAX_DISPATCHES) {
      throw kernel.refuse(
          "the global size "
              + global
              + " takes over "
              + MAX_DISPATCHES
              + " dispatches of groups of "
              + local
              + " on this device");
    }
    List<Dispatch> dispatches = new ArrayList<>();
    for (Run z : runs(global.z(), local.z(), most.z())) {
      for (Run y : runs(global.y(), local.y(), most.y())) {
        for (Run x : runs(global.x(), local.x(), most.x())) {
          dispatches.add(
              new Dispatch(
                  new Size(x.localSize, y.localSize, z.localSize),
                  new Size(x.groups, y.groups, z.groups),
                  new Size(x.firstGroup, y.firstGroup, z.firstGroup)));
        }
      }
    }
    return dispatches;
  }

  private static List<Run> runs(long global, long local, long most) {
    long whole = global / local;
    List<Run> runs = new ArrayList<>();
    for (long first = 0; first < whole; first += most) {
      runs.add(new Run(local, Math.min(most, whole - first), first));
    }
    if (global % local != 0) {
      runs.add(new Run(global % local, 1, whole));
    }
    return runs;
  }
}
