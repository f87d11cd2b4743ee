package dev.gantry.llvm.abi;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a variant of a kernel may assume about single arguments, by their positions.
 *
 * @param constants the values of some integers
 * @param tables the buffers that have at most {@link #TABLE_BYTES}, and few for the launch's size
 */
public record ArgumentFacts(Map<Integer, Long> constants, Set<Integer> tables) {
  public static final ArgumentFacts NONE = new ArgumentFacts(Map.of(), Set.of());

  /** Each thread can afford a copy of this many bytes. */
  public static final long TABLE_BYTES = 32 << 10;

  private static final String CONSTANT = "constant";
  private static final String TABLE = "table";

  static ArgumentFacts of(Map<String, Long> facts) {
    return new ArgumentFacts(named(CONSTANT, facts), named(TABLE, facts).keySet());
  }

  void addTo(Map<String, Long> facts) {
    constants.forEach((position, value) -> facts.put(CONSTANT + position, value));
    tables.forEach(position -> facts.put(TABLE + position, 1L));
  }

  private static Map<Integer, Long> named(String prefix, Map<String, Long> facts) {
    Map<Integer, Long> found = new TreeMap<>();
    facts.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(Integer.valueOf(name.substring(prefix.length())), value);
          }
        });
    return found;
  }
}
