package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** What one run of the command line printed and returned. */
public record Invocation(int status, String out, String err) {
  /** Splits a command at its spaces, and then puts the paths in place of each {@code %s}. */
  public static Invocation of(String command, Path... paths) {
    Iterator<Path> next = List.of(paths).iterator();
    String[] arguments =
        Arrays.stream(command.split(" ", -1))
            .map(word -> word.contains("%s") ? word.replace("%s", next.next().toString()) : word)
            .toArray(String[]::new);
    return of(arguments);
  }

  static Invocation of(String[] arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status = Main.run(arguments, new PrintWriter(out), new PrintWriter(err));
    return new Invocation(status, out.toString().strip(), err.toString().strip());
  }

  public void assertPrinted(String expected) {
    assertThat(this).isEqualTo(new Invocation(0, expected, ""));
  }

  public void assertFailed(int expected, String... fragments) {
    assertThat(status).as(err).isEqualTo(expected);
    assertThat(out).isEmpty();
    assertThat(err).contains(fragments).doesNotContain("\tat ");
  }
}
