package dev.gantry.domain;

import java.io.Serializable;

/**
 * The machine that code is generated for.
 *
 * @param triple an LLVM target triple, or {@code host}
 * @param cpu the processor; when empty, this machine's for the host and a generic one otherwise
 * @param features LLVM's feature list, such as {@code +avx2,-avx512f}
 */
public record Target(String triple, String cpu, String features) implements Serializable {
  public static final Target HOST = new Target("host", "", "");

  /** Reads {@code TRIPLE[:CPU[:FEATURES]]}. */
  public static Target parse(String text) {
    String[] parts = text.split(":", 3);
    return new Target(parts[0], parts.length > 1 ? parts[1] : "", parts.length > 2 ? parts[2] : "");
  }

  public boolean isHost() {
    return triple.equals(HOST.triple);
  }

  @Override
  public String toString() {
    return (triple + ":" + cpu + ":" + features).replaceFirst(":+$", "");
  }
}
