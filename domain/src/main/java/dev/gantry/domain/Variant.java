package dev.gantry.domain;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One kernel of a program, compiled for the launches of which some facts hold.
 *
 * @param facts known to the device and its code generator, and opaque to everything between them;
 *     with none, the code suits every launch
 */
public record Variant(String kernel, Map<String, Long> facts) {
  public Variant {
    facts = Collections.unmodifiableMap(new TreeMap<>(facts));
  }

  public static Variant general(String kernel) {
    return new Variant(kernel, Map.of());
  }
}
