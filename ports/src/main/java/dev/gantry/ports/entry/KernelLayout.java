package dev.gantry.ports.entry;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Size;
import dev.gantry.domain.binary.Alignment;

/**
 * What the device must know about a compiled kernel, which exports it as an array of 8-byte
 * numbers.
 *
 * <p>A thread's scratch memory holds, in order: the fault record, a margin, the kernel's local
 * arrays, the private memory of each slot, the local memory arguments, and a margin. The margins
 * let a vector access run past the array that its active lanes are in.
 *
 * @param fixedBytes where the slots start
 * @param slots how many work-items have private memory at once, or zero for a whole group
 * @param step how many work-items along each axis run at once
 * @param rowsShareLines whether neighbouring rows of work-items use the same cache lines
 */
public record KernelLayout(
    long fixedBytes,
    long bytesPerSlot,
    long slots,
    Size step,
    long laneAxis,
    boolean rowsShareLines) {
  public static final long MARGIN = 64 * 128 + 256;
  public static final long ALIGNMENT = 128;
  public static final int LENGTH = 8;

  /** The most scratch memory that a thread may need. */
  public static final long MAX_SCRATCH = 1L << 30;

  public static String entrySymbol(String kernel) {
    return "gantry_entry_" + hex(kernel);
  }

  public static String layoutSymbol(String kernel) {
    return "gantry_layout_" + hex(kernel);
  }

  /** Returns the variable in which the loader puts the address of an imported function. */
  public static String importSymbol(String function) {
    return "gantry_import_" + hex(function);
  }

  public static long aligned(long bytes) {
    return Alignment.roundUp(bytes, ALIGNMENT);
  }

  /** Rounds a group's size so that the slots of each variable start at a cache line. */
  public static long slotsFor(long workItems) {
    return Alignment.roundUp(workItems, 16);
  }

  public static KernelLayout from(long[] numbers) {
    return new KernelLayout(
        numbers[0],
        numbers[1],
        numbers[2],
        Size.of(axis -> numbers[3 + axis]),
        numbers[6],
        numbers[7] != 0);
  }

  public long[] toNumbers() {
    return new long[] {
      fixedBytes,
      bytesPerSlot,
      slots,
      step.x(),
      step.y(),
      step.z(),
      laneAxis,
      rowsShareLines ? 1 : 0
    };
  }

  /** Keeps a name readable in a profiler, and spells out whatever a symbol cannot hold. */
  private static String hex(String name) {
    return name.chars()
        .mapToObj(
            c ->
                c == '_' || (c < 128 && Character.isLetterOrDigit(c))
                    ? Character.toString(c)
                    : "$" + Integer.toHexString(c) + "$")
        .collect(joining());
  }
}
