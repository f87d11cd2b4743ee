package dev.gantry.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A fenced block of the manual, or one command of a shell block. CONTRIBUTING.md has the rules.
 *
 * @param place the page and the line
 * @param mark the word after the language, if there is one
 */
record Snippet(String place, String language, String mark, String text) {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)^ *```(\\w*) *(\\S*)[^\\n]*\\n(.*?)^ *```");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^ *(?:\\./)?gantry ((?:.*\\\\\\n)*.*(?:\\n *#.*)*)");

  /** Returns what is to be checked, in the order of the pages. */
  static List<Snippet> inManual(Path root) throws IOException {
    List<Path> pages = new ArrayList<>(List.of(root.resolve("README.md")));
    try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
      docs.filter(page -> page.toString().endsWith(".md")).sorted().forEach(pages::add);
    }
    List<Snippet> snippets = new ArrayList<>();
    for (Path page : pages) {
      snippets.addAll(in(root.relativize(page).toString(), Files.readString(page)));
    }
    return snippets;
  }

  boolean isFile() {
    return mark.contains(".");
  }

  /** Returns a command's arguments, without their quotes. */
  String[] arguments() {
    return Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+")
        .matcher(commandLine())
        .results()
        .map(word -> word.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
        .toArray(String[]::new);
  }

  /** Returns the comment lines right below a command that prints values. */
  Optional<String> expectedOutput() {
    String comments =
        text.lines()
            .map(String::strip)
            .filter(line -> line.startsWith("#"))
            .map(line -> line.substring(1).strip())
            .collect(joining("\n"));
    return Optional.of(comments)
        .filter(_ -> !comments.isEmpty() && commandLine().matches("(call|run) .*"));
  }

  private String commandLine() {
    return text.replace("\\\n", " ").replaceAll("\\s#.*", "").strip();
  }

  private static List<Snippet> in(String page, String markdown) {
    List<Snippet> snippets = new ArrayList<>();
    for (MatchResult block : BLOCK.matcher(markdown).results().toList()) {
      IntFunction<String> place =
          at -> page + ":" + (1 + markdown.substring(0, at).chars().filter(c -> c == '\n').count());
      var whole =
          new Snippet(place.apply(block.start(3)), block.group(1), block.group(2), block.group(3));
      if (whole.mark.equals("fragment")) {
        continue;
      }
      if (whole.isFile() || whole.language.equals("java")) {
        snippets.add(whole);
      } else if (whole.language.equals("sh")) {
        COMMAND
            .matcher(whole.text)
            .results()
            .map(
                command ->
                    new Snippet(
                        place.apply(block.start(3) + command.start()), "sh", "", command.group(1)))
            .filter(command -> !command.commandLine().matches("--class-path.*|.*(\\$|\\s[|>&]).*"))
            .forEach(snippets::add);
      }
    }
    return snippets;
  }
}
