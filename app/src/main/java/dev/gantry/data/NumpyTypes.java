package dev.gantry.data;

import dev.gantry.domain.ScalarType;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates between the kernel language's number types and NumPy's, written as {@code '<f4'}. */
final class NumpyTypes {
  private static final Pattern SIMPLE =
      Pattern.compile("['\"]([<>|=]?)([a-zA-Z])(\\d{0,6})(\\[\\w+])?['\"]");
  private static final Map<String, ScalarType.Family> FAMILIES =
      Map.of(
          "i",
          ScalarType.Family.SIGNED,
          "u",
          ScalarType.Family.UNSIGNED,
          "f",
          ScalarType.Family.FLOATING);
  private static final Map<String, String> NAMES =
      Map.of("i", "int", "u", "uint", "f", "float", "c", "complex");

  /** A type that is not a record. */
  record Simple(boolean bigEndian, String kind, int size) {}

  private NumpyTypes() {}

  static Optional<Simple> parse(String literal) {
    Matcher parts = SIMPLE.matcher(literal);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int count = parts.group(3).isEmpty() ? 0 : Integer.parseInt(parts.group(3));
    return Optional.of(
        new Simple(
            parts.group(1).equals(">"),
            parts.group(2),
            parts.group(2).equals("U") ? 4 * count : count));
  }

  static Optional<ScalarType> scalar(String literal) {
    return parse(literal)
        .flatMap(
            type ->
                Optional.ofNullable(FAMILIES.get(type.kind()))
                    .flatMap(family -> ScalarType.of(family, type.size())));
  }

  static String literal(ScalarType type) {
    String kind =
        FAMILIES.entrySet().stream()
            .filter(entry -> entry.getValue() == type.family())
            .findFirst()
            .orElseThrow()
            .getKey();
    return "'" + (type.size() == 1 ? "|" : "<") + kind + type.size() + "'";
  }

  /** Returns the name that a NumPy user knows, such as {@code float32}. */
  static String name(String literal) {
    return parse(literal)
        .map(
            type ->
                type.kind().equals("b")
                    ? "bool"
                    : NAMES.containsKey(type.kind())
                        ? NAMES.get(type.kind()) + type.size() * Byte.SIZE
                        : literal)
        .orElse("records");
  }
}
