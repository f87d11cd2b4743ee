package dev.gantry.llvm.cpu;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.Variant;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.ports.Argument;
import dev.gantry.ports.Specializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds what a launch lets the compiler assume, rounded so that similar launches share a variant.
 */
final class CpuSpecializer implements Specializer {
  private static final long[] ELEMENT_SIZES = {1, Integer.BYTES, Long.BYTES};

  private record Choice(LaunchFacts facts, Variant variant) {}

  /**
   * A kernel's launches are mostly alike, and spelling out a variant takes longer than a small one.
   */
  private final Map<String, Choice> lastChoices = new ConcurrentHashMap<>();

  private final Map<String, ArgumentHistory> histories = new ConcurrentHashMap<>();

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
    List<CpuMemory> buffers = CpuLaunch.memoryOf(arguments);
    var facts =
        new LaunchFacts(
            axes,
            smallIds,
            largestObject(buffers),
            areDisjoint(buffers),
            local == null && range.global().volume() <= LaunchFacts.FEW,
            histories
                .computeIfAbsent(kernel.name(), _ -> new ArgumentHistory())
                .factsOf(kernel, range, arguments));
    Choice choice = lastChoices.get(kernel.name());
    if (choice == null || !choice.facts().equals(facts)) {
      choice = new Choice(facts, facts.toVariant(kernel.name()));
      lastChoices.put(kernel.name(), choice);
    }
    return choice.variant();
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

  private static long largestObject(List<CpuMemory> buffers) {
    long largest = 0;
    for (CpuMemory buffer : buffers) {
      largest = Math.max(largest, buffer.byteSize());
    }
    for (long elementSize : ELEMENT_SIZES) {
      if (largest <= elementSize * LaunchFacts.SMALL_OBJECT) {
        return elementSize * LaunchFacts.SMALL_OBJECT;
      }
    }
    return Long.MAX_VALUE;
  }

  private static boolean areDisjoint(List<CpuMemory> buffers) {
    for (int i = 0; i < buffers.size(); i++) {
      for (CpuMemory other : buffers.subList(0, i)) {
        if (other.segment().asOverlappingSlice(buffers.get(i).segment()).isPresent()) {
          return false;
        }
      }
    }
    return true;
  }
}
