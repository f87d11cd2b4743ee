package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A preprocessed CUDA C file, from which host code is left out where it does not compile. As little
 * goes as can, since its launches are what instantiate the kernel templates.
 */
final class HostCode {
  private static final Pattern PROGRAM =
      Pattern.compile("<<<|\\bmain\\s*\\(|__gantry_host_library");
  private static final Pattern LAUNCHED_INSTANCE =
      Pattern.compile("(?<![\\w:])([\\w:]++\\s*+<(?!<)[^;(){}]{1,500}?>)\\s*<<<");
  private static final Pattern CODE_LINE = Pattern.compile("(?md)^(?! *#).+$");

  /** Leaving out a statement breaks those that use it. After so many rounds, functions go whole. */
  private static final int CAREFUL_ROUNDS = 6;

  /** After so many, all host functions go. */
  private static final int MAX_ROUNDS = 10;

  private final SourceLineMap lines;
  private final List<HostPart> parts;

  /** What stands in place of each part that is left out. */
  private final IdentityHashMap<HostPart, String> replacements = new IdentityHashMap<>();

  private final Set<String> declarationErrors = new LinkedHashSet<>();
  private int rounds;

  /** Takes text whose characters are its bytes. */
  HostCode(String preprocessed) {
    lines = new SourceLineMap(preprocessed);
    parts = HostPart.among(Syntax.parse(lines), false, preprocessed);
  }

  /** Whether the file has a host side. In a file of kernels alone, every error counts. */
  boolean isProgram() {
    return !parts.isEmpty() && PROGRAM.matcher(lines.text()).find();
  }

  /** Leaves out the smallest parts that have errors, and tells whether there were any. */
  boolean leaveOut(Diagnostics diagnostics) {
    rounds++;
    Set<HostPart> broken = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Diagnostics.Problem error : diagnostics.errors()) {
      for (SourceLineMap.Stretch line : lines.at(error.place())) {
        for (HostPart part : smallestAt(line, parts)) {
          broken.add(part);
          if (part.kind() == HostPart.Kind.DECLARATION) {
            declarationErrors.add(error.text());
          }
        }
      }
    }
    if (rounds > MAX_ROUNDS && !broken.isEmpty()) {
      parts.stream().filter(part -> part.kind() == HostPart.Kind.FUNCTION).forEach(broken::add);
    }
    broken.forEach(part -> replacements.put(part, replacementFor(part)));
    return !broken.isEmpty();
  }

  /** Returns the file as it now is, with every line in its place. */
  String text() {
    var text = new StringBuilder(lines.text());
    replace(parts, text);
    return text.toString();
  }

  /** Explains why device code may lack a type or a variable. */
  String missingDeclarations() {
    return declarationErrors.isEmpty()
        ? ""
        : "\nThese errors made Gantry leave out declarations:\n"
            + String.join("\n", declarationErrors);
  }

  private List<HostPart> smallestAt(SourceLineMap.Stretch line, List<HostPart> candidates) {
    List<HostPart> found = new ArrayList<>();
    for (HostPart part : candidates) {
      boolean tooSmall = part.kind() == HostPart.Kind.STATEMENT && rounds > CAREFUL_ROUNDS;
      if (part.overlaps(line) && !tooSmall && !isGone(part)) {
        List<HostPart> smaller =
            replacements.containsKey(part) ? List.of() : smallestAt(line, part.parts());
        found.addAll(smaller.isEmpty() ? List.of(part) : smaller);
      }
    }
    return found;
  }

  private boolean isGone(HostPart part) {
    return "".equals(replacements.get(part));
  }

  /** A statement first leaves a mention of each instance that it launches. */
  private String replacementFor(HostPart part) {
    return part.kind() != HostPart.Kind.STATEMENT || replacements.containsKey(part)
        ? ""
        : LAUNCHED_INSTANCE
            .matcher(lines.text())
            .region(part.start(), part.end())
            .results()
            .map(launch -> "(void)&" + launch.group(1).replace('\n', ' ') + ";")
            .collect(joining());
  }

  private void replace(List<HostPart> candidates, StringBuilder text) {
    for (HostPart part : candidates.reversed()) {
      String replacement = replacements.get(part);
      if (replacement == null) {
        replace(part.parts(), text);
      } else {
        text.replace(
            part.start(),
            part.end(),
            replacement
                + CODE_LINE.matcher(text.substring(part.start(), part.end())).replaceAll(""));
      }
    }
  }
}
