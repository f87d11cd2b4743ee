package dev.gantry.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes JSON from strings, numbers, booleans, nulls, lists, maps and {@link Members}. */
final class Json {
  /** An object, whose members keep their order. */
  static final class Members {
    private final StringJoiner text = new StringJoiner(", ", "{", "}");

    Members add(String name, @Nullable Object value) {
      text.add(of(name) + ": " + of(value));
      return this;
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }

  private Json() {}

  static String of(@Nullable Object value) {
    return switch (value) {
      case String text -> text.chars().mapToObj(Json::escaped).collect(joining("", "\"", "\""));
      case List<?> items -> items.stream().map(Json::of).collect(joining(", ", "[", "]"));
      case Map<?, ?> members ->
          members.entrySet().stream()
              .map(member -> of(String.valueOf(member.getKey())) + ": " + of(member.getValue()))
              .collect(joining(", ", "{", "}"));
      case null, default -> String.valueOf(value);
    };
  }

  private static String escaped(int c) {
    return c == '"' || c == '\\'
        ? "\\" + (char) c
        : c < ' ' ? String.format("\\u%04x", c) : String.valueOf((char) c);
  }
}
