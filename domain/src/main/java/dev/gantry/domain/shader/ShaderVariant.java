package dev.gantry.domain.shader;

import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.Variant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What a kernel's shader may assume, when it is compiled for a launch on a known device.
 *
 * @param hasDoubles whether float arithmetic may be done through doubles
 * @param maxLocalSize no group is larger along any axis, which proves many accesses to local arrays
 */
public record ShaderVariant(boolean hasDoubles, Size maxLocalSize) {
  private static final String DOUBLES = "doubles";
  private static final String LOCAL_SIZE = "maxLocalSize";
  private static final long ANY_SIZE = (1 << 16) - 1;

  /** Returns the variant for a launch. */
  public static Variant suiting(KernelSignature kernel, Range range, boolean hasDoubles) {
    Map<String, Long> facts = new HashMap<>(hasDoubles ? Map.of(DOUBLES, 1L) : Map.of());
    Size local = range.local();
    for (int axis = 0; axis < Size.DIMENSIONS && local != null && kernel.observesGroups(); axis++) {
      facts.put(LOCAL_SIZE + axis, local.get(axis));
    }
    return new Variant(kernel.name(), facts);
  }

  /** Reads the variant that a build asks for. Without one, the code suits every launch. */
  public static ShaderVariant of(BuildRequest request, KernelSignature kernel) {
    Variant variant = request.variant();
    Map<String, Long> facts = variant == null ? Map.of() : variant.facts();
    return new ShaderVariant(
        facts.containsKey(DOUBLES),
        Objects.requireNonNullElse(
            kernel.requiredLocalSize(),
            Size.of(axis -> facts.getOrDefault(LOCAL_SIZE + axis, ANY_SIZE))));
  }
}
