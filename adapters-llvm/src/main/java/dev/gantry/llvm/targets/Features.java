package dev.gantry.llvm.targets;

import dev.gantry.domain.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads LLVM's feature lists, in which a later entry overrides an earlier one. */
public final class Features {
  private Features() {}

  public static Set<String> enabled(Target target) {
    return withSign(target, '+');
  }

  /** Returns how many 32-bit lanes the vectors have that kernels are compiled to, or 1 for none. */
  public static int vectorLanes(Target target) {
    Set<String> features = enabled(target);
    return switch (target.architecture()) {
      case "x86_64" ->
          !features.containsAll(Set.of("avx", "avx2"))
              ? 4
              : features.containsAll(Set.of("avx512f", "avx512bw", "avx512vl")) ? 16 : 8;
      case "aarch64" -> 4;
      default -> features.contains("simd128") ? 4 : 1;
    };
  }

  static Set<String> disabled(Target target) {
    return withSign(target, '-');
  }

  static List<String> listed(Target target) {
    return Arrays.stream(target.features().split(",", -1))
        .filter(feature -> feature.length() > 1)
        .toList();
  }

  static String joined(String first, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + "," + second;
  }

  private static Set<String> withSign(Target target, char sign) {
    Set<String> features = new TreeSet<>();
    for (String feature : listed(target)) {
      features.remove(feature.substring(1));
      if (feature.charAt(0) == sign) {
        features.add(feature.substring(1));
      }
    }
    return features;
  }
}
