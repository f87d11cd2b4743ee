package dev.gantry.ports.entry;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.SourceLocation;
import java.util.List;

/**
 * A checked access, as the compiled code describes it to whoever reports its failure.
 *
 * @param lines the source line of each equal part of the access
 */
public record AccessSite(boolean write, List<SourceLocation> lines) {
  public static AccessSite parse(String text) {
    List<String> rows = text.lines().toList();
    return new AccessSite(
        rows.getFirst().equals("write"),
        rows.stream()
            .skip(1)
            .map(row -> row.split(":", 2))
            .map(parts -> new SourceLocation(parts[1], Integer.parseInt(parts[0])))
            .toList());
  }

  public String format() {
    return (write ? "write" : "read")
        + lines.stream()
            .map(line -> "\n" + line.line() + ":" + line.file().replaceAll("\\R", " "))
            .collect(joining());
  }
}
