package dev.gantry.opencl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.Preprocessor;
import dev.gantry.ports.BuildContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A source as the driver gets it. The driver does not say which headers it read, so they are found
 * here: each file that any {@code #include} line could mean.
 */
final class DriverSource {
  private static final Pattern INCLUDE =
      Pattern.compile("#\\s*include\\w*\\s*(?:[\"<]([^\">\\n\\x00]+)[\">])?");
  private static final Pattern COMMENT =
      Pattern.compile(
          "\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'|//.*|/\\*(?s:.*?)\\*/");

  private final Image source;
  private final BuildContext context;
  private final List<Path> folders = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();
  private final Set<Path> scanned = new HashSet<>();
  private final StringBuilder headerDigests = new StringBuilder();
  private boolean divides;

  DriverSource(Image source, BuildContext context) {
    this.source = source;
    this.context = context;
    if (!source.directory().isEmpty()) {
      folders.add(Path.of(source.directory()));
    }
    folders.addAll(options().includeDirectories());
    scan(macros() + source.content().text(), List.of());
  }

  /** Returns the folders that the driver must search, which are none if nothing is included. */
  List<Path> folders() {
    return seen.isEmpty() ? List.of() : folders;
  }

  /** Returns false if neither it nor its headers have a division. */
  boolean mayDivide() {
    return divides;
  }

  /** The digests keep a driver's own cache from missing an edited header. */
  String text() {
    return "// "
        + Bytes.utf8(headerDigests.toString()).digest()
        + "\n"
        + macros()
        + "#line 1 \""
        + source.name().replaceAll("[\"\\\\\\p{Cntrl}]", "/")
        + "\"\n"
        + source.content().text().replace('\0', ' ')
        + "\n";
  }

  private BuildOptions options() {
    return context.request().options();
  }

  /** Drivers split their options at spaces, each in its own way, so macros go in the text. */
  private String macros() {
    return options().defines().entrySet().stream()
        .map(macro -> "#define " + macro.getKey() + " " + macro.getValue() + "\n\n")
        .collect(joining());
  }

  private void scan(String text, List<Path> ownFolder) {
    divides |= COMMENT.matcher(text).replaceAll("").chars().anyMatch(c -> c == '/' || c == '%');
    if (Preprocessor.isUntrackable(text)) {
      context.doNotCache();
    }
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      String name = include.group(1);
      if (name == null) {
        // A macro names the file.
        context.doNotCache();
        headerDigests.append(UUID.randomUUID());
        seen.addAll(folders);
        divides = true;
      } else {
        Stream.of(ownFolder, folders, List.of(Path.of("").toAbsolutePath()))
            .flatMap(List::stream)
            .forEach(folder -> follow(folder.resolve(name)));
      }
    }
  }

  /**
   * A path stays as it is written, since {@code ..} after a link leads elsewhere than it seems to.
   */
  private void follow(Path header) {
    if (seen.add(header)) {
      context.dependsOn(header);
      if (Files.isRegularFile(header) && scanned.add(inRealFolder(header))) {
        Bytes content = Bytes.readInput(header);
        headerDigests.append(content.digest());
        scan(content.text(), List.of(requireNonNull(header.getParent())));
      }
    }
  }

  private static Path inRealFolder(Path header) {
    try {
      return requireNonNull(header.getParent()).toRealPath().resolve(header.getFileName());
    } catch (IOException e) {
      throw GantryException.ofFile("read", header, e);
    }
  }
}
