package dev.gantry.domain.binary;

import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How Gantry's kernels are launched on NVIDIA GPUs. Users store such code, so this may only grow.
 *
 * <p>A kernel has a plain entry point under its own name, which takes the grid for the whole range,
 * as a CUDA kernel does. Most also have a part entry point, which runs any box of work-groups of
 * any range, and has a last parameter that says which. Both take a {@code local} pointer as a
 * 32-bit offset into the launch's dynamic shared memory. If the kernel cannot observe its groups, a
 * part entry point skips the work-items beyond the range along x.
 */
public final class PtxAbi {
  /** How many 64-bit words the last parameter of a part entry point has. */
  public static final int WORDS = 19;

  private static final String PART_PREFIX = "__gantry_part_";

  private static final Set<String> RESERVED = Set.of("_", "WARP_SZ", "function_name", "inlined_at");
  private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");

  private PtxAbi() {}

  /** Returns what PTX calls a symbol. It has only ASCII, and a few words of its own. */
  public static String identifierOf(String symbol) {
    return RESERVED.contains(symbol)
        ? symbol + "$"
        : NOT_ASCII
            .matcher(symbol)
            .replaceAll(letter -> "_" + Integer.toHexString(letter.group().codePointAt(0)) + "\\$");
  }

  public static String partEntryOf(String kernel) {
    return PART_PREFIX + kernel;
  }

  public static boolean isPartEntry(String symbol) {
    return symbol.startsWith(PART_PREFIX);
  }

  /** Returns that parameter, in the order of {@code range_word} in primitives_nvptx64.cl. */
  public static long[] describePart(Range range, Size local, Size firstGroup) {
    Size global = range.global();
    Size offset = range.offset();
    return LongStream.concat(
            Stream.of(
                    Size.of(axis -> offset.get(axis) + firstGroup.get(axis) * local.get(axis)),
                    firstGroup,
                    offset,
                    global,
                    local,
                    Size.of(axis -> Math.ceilDiv(global.get(axis), local.get(axis))))
                .flatMapToLong(size -> LongStream.of(size.x(), size.y(), size.z())),
            LongStream.of(range.dimensions()))
        .toArray();
  }

  /** Returns what {@code get_work_dim} gives in a plain entry point. */
  public static int plainDimensions(Size global) {
    return global.z() > 1 ? 3 : global.y() > 1 ? 2 : 1;
  }

  /** Whether the driver defines a function. None of those knows anything of ranges. */
  public static boolean isSystemCall(String symbol) {
    return Set.of("vprintf", "malloc", "free", "__assertfail").contains(symbol);
  }
}
