package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What Gantry passes for a parameter that the source does not have. The compiler adds such buffers
 * after the declared parameters, and a device treats them like any other.
 */
public sealed interface Supplied extends Serializable {
  /**
   * A program-scope variable.
   *
   * @param symbol the same in every kernel that shares the variable
   * @param initial its first bytes as the program starts; the rest are zero
   * @param pointers the addresses that it holds as the program starts
   */
  record Variable(String symbol, long byteSize, Bytes initial, List<Pointer> pointers)
      implements Supplied {
    public Variable {
      pointers = List.copyOf(pointers);
    }
  }

  /** Says that the 8 bytes at an offset point some distance into the variable of a symbol. */
  record Pointer(long offset, String symbol, long distance) implements Serializable {}

  /** The buffer that {@code printf} writes to, with the strings that its records name by number. */
  record Output(List<Bytes> texts) implements Supplied {
    public Output {
      texts = List.copyOf(texts);
    }
  }

  /** Returns words that {@link #decode} reads. Manifests store them, so the form cannot change. */
  default String encode() {
    Stream<?> words =
        switch (this) {
          case Output output ->
              Stream.concat(Stream.of("output"), output.texts.stream().map(Supplied::word));
          case Variable variable ->
              Stream.concat(
                  Stream.of(
                      "variable",
                      word(Bytes.utf8(variable.symbol)),
                      variable.byteSize,
                      word(variable.initial)),
                  variable.pointers.stream()
                      .flatMap(
                          pointer ->
                              Stream.of(
                                  pointer.offset,
                                  word(Bytes.utf8(pointer.symbol)),
                                  pointer.distance)));
        };
    return words.map(Object::toString).collect(joining(" "));
  }

  static Supplied decode(String text) {
    List<String> words = List.of(text.split(" ", -1));
    return switch (words.getFirst()) {
      case "output" -> new Output(words.stream().skip(1).map(Supplied::bytes).toList());
      case "variable" ->
          new Variable(
              bytes(words.get(1)).text(),
              Long.parseLong(words.get(2)),
              bytes(words.get(3)),
              IntStream.iterate(4, at -> at < words.size(), at -> at + 3)
                  .mapToObj(
                      at ->
                          new Pointer(
                              Long.parseLong(words.get(at)),
                              bytes(words.get(at + 1)).text(),
                              Long.parseLong(words.get(at + 2))))
                  .toList());
      default -> throw new IllegalArgumentException("unknown parameter " + words.getFirst());
    };
  }

  private static String word(Bytes bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toArray());
  }

  private static Bytes bytes(String word) {
    return Bytes.copyOf(Base64.getUrlDecoder().decode(word));
  }
}
