package dev.gantry.tuning;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Source;
import dev.gantry.domain.files.FileState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files that a build read beside its sources, and those that would have hidden one of them.
 *
 * @param folders where they were looked for; empty if there are no such files
 */
public record Headers(List<String> folders, List<FileState> files) {
  public Headers {
    folders = files.isEmpty() ? List.of() : List.copyOf(folders);
    files = files.stream().distinct().sorted(Comparator.comparing(FileState::path)).toList();
  }

  public static Headers of(List<Source> sources, BuildOptions options, List<FileState> files) {
    return new Headers(foldersOf(sources, options), files);
  }

  /** Whether no file has changed since it was read. */
  public boolean areCurrent() {
    return files.stream().allMatch(FileState::isCurrent);
  }

  /** Whether a build of the same sources would read the same text. */
  boolean suit(List<Source> sources, BuildOptions options) {
    return files.isEmpty() || (folders.equals(foldersOf(sources, options)) && areCurrent());
  }

  private static List<String> foldersOf(List<Source> sources, BuildOptions options) {
    return Stream.concat(
            sources.stream().map(source -> Path.of(source.directory())),
            options.includeDirectories().stream())
        .map(Headers::real)
        .toList();
  }

  /** One folder has many spellings, and a link may come to lead elsewhere. */
  private static String real(Path folder) {
    try {
      return folder.isAbsolute() ? folder.toRealPath().toString() : "";
    } catch (IOException e) {
      return folder.toString();
    }
  }
}
