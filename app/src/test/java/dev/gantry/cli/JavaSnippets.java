package dev.gantry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles the manual's Java blocks together, each as a class, and runs them. */
final class JavaSnippets {
  private static final Path FOLDER = Path.of("snippets");

  private final List<Snippet> snippets;
  private final Map<Snippet, String> errors = new HashMap<>();
  private final ClassLoader loader;

  JavaSnippets(List<Snippet> snippets) throws IOException {
    this.snippets = snippets;
    Files.createDirectories(FOLDER);
    for (Snippet snippet : snippets) {
      Files.writeString(fileOf(snippet), sourceOf(snippet));
    }
    // A block with an error keeps the others from being written, so they are compiled again.
    for (int known = -1; known < errors.size(); ) {
      known = errors.size();
      compileAllButTheFaulty();
    }
    loader = new URLClassLoader(new URL[] {FOLDER.toUri().toURL()});
  }

  void check(Snippet snippet) throws Exception {
    assertThat(errors.get(snippet)).as("the compiler's errors").isNull();
    var code = (Callable<?>) loader.loadClass(nameOf(snippet)).getConstructor().newInstance();
    if (!snippet.mark().equals("compile")) {
      code.call();
    }
  }

  private void compileAllButTheFaulty() {
    List<Snippet> rest = snippets.stream().filter(snippet -> !errors.containsKey(snippet)).toList();
    var printed = new StringWriter();
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(
            new PrintWriter(printed),
            new PrintWriter(printed),
            Stream.concat(
                    Stream.of("-proc:none", "-nowarn", "-Xmaxerrs", "1000"),
                    rest.stream().map(snippet -> fileOf(snippet).toString()))
                .toArray(String[]::new));
    for (String error :
        printed.toString().split("(?m)^(?=" + FOLDER + ".Snippet\\d+\\.java:\\d+: error)", -1)) {
      rest.stream()
          .filter(snippet -> error.startsWith(fileOf(snippet) + ":"))
          .forEach(snippet -> errors.merge(snippet, error, String::concat));
    }
  }

  private String sourceOf(Snippet snippet) {
    Map<Boolean, String> lines =
        snippet
            .text()
            .lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.strip().startsWith("import "), joining("\n")));
    String code = lines.get(false);
    boolean declarations = code.lines().anyMatch(line -> line.startsWith("public "));
    return Bytes.resource(JavaSnippets.class, "Snippet.java.in")
        .orElseThrow()
        .text()
        .replace("@NAME@", nameOf(snippet))
        .replace("@IMPORTS@", lines.get(true))
        .replace("@DECLARATIONS@", declarations ? code : "")
        .replace("@STATEMENTS@", declarations ? "" : code);
  }

  private String nameOf(Snippet snippet) {
    return "Snippet" + snippets.indexOf(snippet);
  }

  private Path fileOf(Snippet snippet) {
    return FOLDER.resolve(nameOf(snippet) + ".java");
  }
}
