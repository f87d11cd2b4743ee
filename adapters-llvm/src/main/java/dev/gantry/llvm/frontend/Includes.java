package dev.gantry.llvm.frontend;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.Preprocessor;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Where a source's headers are looked for, and which files its compiled form therefore depends on.
 */
final class Includes {
  private static final String SYSTEM = "/usr/include";

  private final Image source;
  private final BuildOptions options;

  Includes(Image source, BuildOptions options) {
    this.source = source;
    this.options = options;
  }

  /** A clang that was started ahead has dropped the folders that did not exist then. */
  List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    if (!source.directory().isEmpty() && Files.isDirectory(Path.of(source.directory()))) {
      arguments.addAll(List.of("-iquote", source.directory()));
    }
    options.includeDirectories().stream()
        .filter(Files::isDirectory)
        .forEach(directory -> arguments.addAll(List.of("-I", directory.toString())));
    return arguments;
  }

  /** Reports each header that clang listed, and each place where a new file could shadow one. */
  void report(List<String> listed, BuildContext context) {
    List<Path> headers =
        listed.stream()
            .map(Path::of)
            .filter(header -> header.isAbsolute() && !header.startsWith(Toolchain.headers()))
            .distinct()
            .toList();
    Set<Path> searched = new LinkedHashSet<>(options.includeDirectories());
    if (!source.directory().isEmpty()) {
      searched.add(Path.of(source.directory()));
    }
    if (headers.stream().anyMatch(header -> header.startsWith(SYSTEM))) {
      searched.addAll(List.of(Path.of(SYSTEM), Path.of("/usr/local/include")));
    }
    headers.forEach(header -> searched.add(requireNonNull(header.toAbsolutePath().getParent())));
    for (Path header : headers) {
      context.dependsOn(header);
      for (Path found : searched) {
        if (header.startsWith(found) && header.getNameCount() > found.getNameCount()) {
          Path spelled = header.subpath(found.getNameCount(), header.getNameCount());
          searched.forEach(other -> context.dependsOn(other.resolve(spelled)));
        }
      }
    }
    if (Preprocessor.isUntrackable(source.content().text() + options.defines())
        || headers.stream()
            .filter(header -> !header.startsWith(SYSTEM))
            .anyMatch(Includes::isUntrackable)) {
      context.doNotCache();
    }
  }

  private static boolean isUntrackable(Path header) {
    try {
      return Preprocessor.isUntrackable(Bytes.read(header).text());
    } catch (IOException e) {
      return true;
    }
  }
}
