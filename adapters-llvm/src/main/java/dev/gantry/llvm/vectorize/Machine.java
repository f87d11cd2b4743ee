package dev.gantry.llvm.vectorize;

import dev.gantry.domain.Target;
import dev.gantry.llvm.targets.Features;

/**
 * What the vectoriser needs to know about a processor.
 *
 * @param lanes how many 32-bit values a vector register holds, or 1 if it has none
 * @param predicated whether it has mask registers, and masked accesses and gathers of every size
 * @param maskedWords whether it has masked loads and stores of 32 and 64-bit elements
 */
public record Machine(int lanes, int registers, boolean predicated, boolean maskedWords) {
  public static Machine of(Target target) {
    int lanes = Features.vectorLanes(target);
    return new Machine(
        lanes,
        lanes == 16 || target.architecture().equals("aarch64") ? 32 : 16,
        lanes == 16,
        lanes >= 8);
  }

  boolean masksAccessesOf(long elementSize) {
    return predicated || (maskedWords && elementSize >= Integer.BYTES);
  }
}
