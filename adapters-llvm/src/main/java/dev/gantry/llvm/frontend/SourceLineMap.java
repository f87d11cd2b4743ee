package dev.gantry.llvm.frontend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which line of which file each part of the preprocessor's output came from. */
final class SourceLineMap {
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?md)^ *#(?: (\\d{1,9}) \"(.*)\"([ \\d]*)|.*)\n");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([0-7]{3})|(.))");

  /** The text between two directives. */
  record Stretch(int start, int end) {}

  private final String text;
  private final List<Stretch> usersCode = new ArrayList<>();
  private final Map<SourceLocation, List<Stretch>> lines = new HashMap<>();

  /** Takes text whose characters are its bytes. */
  SourceLineMap(String text) {
    this.text = text;
    var place = SourceLocation.UNKNOWN;
    boolean system = false;
    int start = 0;
    for (Matcher directive = DIRECTIVE.matcher(text); directive.find(); start = directive.end()) {
      int next = system ? 0 : add(new Stretch(start, directive.start()), place);
      if (directive.group(1) == null) {
        place = new SourceLocation(place.file(), next + 1);
      } else {
        place =
            new SourceLocation(unescaped(directive.group(2)), Integer.parseInt(directive.group(1)));
        system = directive.group(3).contains("3");
      }
    }
    add(new Stretch(start, text.length()), place);
  }

  String text() {
    return text;
  }

  List<Stretch> usersCode() {
    return usersCode;
  }

  /** Returns the text of a line, once for each time that its file was included. */
  List<Stretch> at(SourceLocation line) {
    return lines.getOrDefault(line, List.of());
  }

  /** Returns the number of the line after a stretch. */
  private int add(Stretch stretch, SourceLocation first) {
    usersCode.add(stretch);
    int line = first.line();
    for (int start = stretch.start(); start < stretch.end(); line++) {
      int newline = text.indexOf('\n', start);
      int end = newline < 0 ? stretch.end() : newline + 1;
      lines
          .computeIfAbsent(new SourceLocation(first.file(), line), _ -> new ArrayList<>())
          .add(new Stretch(start, end));
      start = end;
    }
    return line;
  }

  private static String unescaped(String file) {
    String bytes =
        ESCAPE
            .matcher(file)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        escape.group(1) == null
                            ? escape.group(2)
                            : Character.toString(Integer.parseInt(escape.group(1), 8))));
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
