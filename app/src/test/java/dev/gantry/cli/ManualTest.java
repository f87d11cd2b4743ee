package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.ForkedJvm;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's snippets, in one other JVM whose folder has a copy of the examples. */
public final class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final String OUTCOMES = "outcomes.properties";
  private static final String UNAVAILABLE = "unavailable: ";

  @TestFactory
  Stream<DynamicTest> everySnippetWorks(@TempDir Path folder) throws Exception {
    copyExamples(folder);
    ForkedJvm.start(
            folder,
            Map.of(),
            "-Dgantry.tunings.dir=tunings",
            ManualTest.class.getName(),
            ROOT.toString())
        .output();
    var outcomes = new Properties();
    try (Reader in = Files.newBufferedReader(folder.resolve(OUTCOMES))) {
      outcomes.load(in);
    }
    assertThat(outcomes).isNotEmpty();
    return Snippet.inManual(ROOT).stream()
        .map(
            snippet ->
                DynamicTest.dynamicTest(
                    snippet.place(),
                    () -> {
                      String outcome = outcomes.getProperty(snippet.place());
                      assumeTrue(!outcome.startsWith(UNAVAILABLE), outcome);
                      assertThat(outcome).as(snippet.place()).isEmpty();
                    }));
  }

  /** Runs each snippet, and notes what is wrong with it. */
  public static void main(String[] arguments) throws IOException {
    List<Snippet> snippets = Snippet.inManual(Path.of(arguments[0]));
    var java =
        new JavaSnippets(
            snippets.stream().filter(snippet -> snippet.language().equals("java")).toList());
    var outcomes = new Properties();
    for (Snippet snippet : snippets) {
      outcomes.setProperty(snippet.place(), problemOf(snippet, java));
    }
    try (Writer out = Files.newBufferedWriter(Path.of(OUTCOMES))) {
      outcomes.store(out, null);
    }
    System.exit(0);
  }

  private static String problemOf(Snippet snippet, JavaSnippets java) {
    try {
      if (snippet.isFile()) {
        Files.writeString(Path.of(snippet.mark()), snippet.text());
      } else if (snippet.language().equals("java")) {
        java.check(snippet);
      } else {
        Invocation ran = Invocation.of(snippet.arguments());
        if (ran.status() == ErrorCode.DEVICE_UNAVAILABLE.exitStatus()
            && ran.err().matches("(?s).*(is not available|install).*")) {
          return UNAVAILABLE + ran.err();
        }
        assertThat(ran.status()).as(ran.err()).isZero();
        snippet.expectedOutput().ifPresent(expected -> assertThat(ran.out()).isEqualTo(expected));
      }
      return "";
    } catch (GantryException e) {
      return (e.code() == ErrorCode.DEVICE_UNAVAILABLE ? UNAVAILABLE : "") + e;
    } catch (Exception | AssertionError e) {
      return e.toString();
    }
  }

  private static void copyExamples(Path folder) throws IOException {
    Path copies = Files.createDirectory(folder.resolve("examples"));
    try (Stream<Path> examples = Files.list(ROOT.resolve("examples"))) {
      for (Path example : examples.filter(Files::isRegularFile).toList()) {
        Files.copy(example, copies.resolve(example.getFileName()));
      }
    }
  }
}
