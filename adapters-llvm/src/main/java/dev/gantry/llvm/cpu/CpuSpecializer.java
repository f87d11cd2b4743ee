package dev.gantry.llvm.cpu;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.Variant;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.ports.Argument;
import dev.gantry.ports.Specializer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Finds what a launch lets the compiler assume, rounded so that similar launches share a variant.
 */
final class CpuSpecializer implements Specializer {
  @Override
  public Variant variantFor(KernelSignature kernel, Range range, List<Argument> arguments) {
    Size local = kernel.observesGroups() ? GroupSizes.forKernelThatObserves(range) : null;
    List<LaunchFacts.Axis> axes = new ArrayList<>();
    boolean smallIds = true;
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      long global = range.global().get(axis);
      axes.add(local == null ? ofTiles(global) : ofGroups(local.get(axis), global));
      smallIds &= global + range.offset().get(axis) < Integer.MAX_VALUE;
    }
    List<MemorySegment> buffers =
        CpuLaunch.memoryOf(arguments).stream().map(CpuMemory::segment).toList();
    return new LaunchFacts(axes, smallIds, largestObject(buffers), areDisjoint(buffers))
        .toVariant(kernel.name());
  }

  private static LaunchFacts.Axis ofGroups(long local, long global) {
    return global % local == 0
        ? LaunchFacts.Axis.exactly(local)
        : new LaunchFacts.Axis(local, false, 1);
  }

  private static LaunchFacts.Axis ofTiles(long global) {
    if (global == 1) {
      return LaunchFacts.Axis.exactly(1);
    }
    long size = global <= 4 ? 4 : global <= 16 ? 16 : 64;
    return new LaunchFacts.Axis(
        size, false, global % size == 0 ? size : global % 8 == 0 && size > 8 ? 8 : 1);
  }

  private static long largestObject(List<MemorySegment> buffers) {
    long largest = buffers.stream().mapToLong(MemorySegment::byteSize).max().orElse(0);
    return LongStream.of(1, Integer.BYTES, Long.BYTES)
        .map(elementSize -> elementSize * LaunchFacts.SMALL_OBJECT)
        .filter(limit -> largest <= limit)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  private static boolean areDisjoint(List<MemorySegment> buffers) {
    for (int i = 0; i < buffers.size(); i++) {
      for (MemorySegment other : buffers.subList(0, i)) {
        if (other.asOverlappingSlice(buffers.get(i)).isPresent()) {
          return false;
        }
      }
    }
    return true;
  }
}
