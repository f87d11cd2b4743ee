package dev.gantry.llvm.frontend;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token of preprocessed C++, or a pair of brackets with what is between them.
 *
 * @param text the token, or the opening bracket
 * @param start where it starts in the whole text
 * @param end where its last token ends
 */
record Syntax(String text, int start, int end, List<Syntax> inside) {
  private static final int MAX_DEPTH = 256;
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?:u8|[uUL])?R\"([^(\\s]*)\\((?s:.*?)\\)\\1\"",
              "\"[^\"\\\\\\n]*+(?:\\\\.[^\"\\\\\\n]*+)*+\"",
              "\\d[\\w.']*+",
              "'[^'\\\\\\n]*+(?:\\\\.[^'\\\\\\n]*+)*+'",
              "[\\w$\\x80-\\xff]++",
              "::",
              "\\S"));

  /** Reads the code outside directives and system headers; nothing, if its brackets do not pair. */
  static List<Syntax> parse(SourceLineMap lines) {
    Deque<Syntax> open = new ArrayDeque<>(List.of(new Syntax("", 0, 0, new ArrayList<>())));
    Matcher token = TOKEN.matcher(lines.text());
    for (SourceLineMap.Stretch stretch : lines.usersCode()) {
      for (token.region(stretch.start(), stretch.end()); token.find(); ) {
        String text = token.group();
        int closing = ")]}".indexOf(text);
        if ("([{".contains(text)) {
          open.push(new Syntax(text, token.start(), 0, new ArrayList<>()));
        } else if (closing < 0) {
          open.getFirst().inside.add(new Syntax(text, token.start(), token.end(), List.of()));
        } else if (open.size() <= MAX_DEPTH
            && open.getFirst().is("([{".substring(closing, closing + 1))) {
          Syntax group = open.pop();
          open.getFirst()
              .inside
              .add(new Syntax(group.text, group.start, token.end(), group.inside));
        } else {
          return List.of();
        }
      }
    }
    return open.size() == 1 ? open.getFirst().inside : List.of();
  }

  boolean is(String... texts) {
    return Arrays.asList(texts).contains(text);
  }
}
