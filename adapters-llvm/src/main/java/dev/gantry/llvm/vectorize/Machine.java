package dev.gantry.llvm.vectorize;

import dev.gantry.domain.Target;
import java.util.HashSet;
import java.util.Set;

/**
 * What the vectoriser needs to know about a processor.
 *
 * @param lanes how many 32-bit values a vector register holds
 * @param predicated whether it has mask registers, and masked accesses and gathers of every size
 * @param maskedWords whether it has masked loads and stores of 32 and 64-bit elements
 */
public record Machine(int lanes, int registers, boolean predicated, boolean maskedWords) {
  /** Reads LLVM's feature list, in which a later entry overrides an earlier one. */
  public static Machine of(Target target) {
    Set<String> features = new HashSet<>();
    for (String feature : target.features().split(",", -1)) {
      if (feature.startsWith("+")) {
        features.add(feature.substring(1));
      } else if (feature.startsWith("-")) {
        features.remove(feature.substring(1));
      }
    }
    if (!target.triple().startsWith("x86_64")) {
      return new Machine(4, 32, false, false);
    }
    if (features.containsAll(Set.of("avx", "avx2", "avx512f", "avx512bw", "avx512vl"))) {
      return new Machine(16, 32, true, true);
    }
    return features.containsAll(Set.of("avx", "avx2"))
        ? new Machine(8, 16, false, true)
        : new Machine(4, 16, false, false);
  }

  boolean masksAccessesOf(long elementSize) {
    return predicated || (maskedWords && elementSize >= Integer.BYTES);
  }
}
