package dev.gantry.domain.binary;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.SourceFormats;
import dev.gantry.domain.Target;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the native libraries that users name, and those of the system. */
public final class NativeLibraries {
  private NativeLibraries() {}

  /**
   * Finds a library by its path, its file name or its short name, in some folders and then the
   * system's.
   *
   * @param tried is told of each file that is looked for
   */
  public static Path find(String name, List<Path> folders, Consumer<Path> tried) {
    List<String> files =
        name.matches(".*\\.(so(\\.[\\d.]+)?|a|dylib|dll|lib)|.*[/\\\\].*")
            ? List.of(name)
            : List.of(System.mapLibraryName(name), "lib" + name + ".a");
    List<Path> searched = Stream.concat(folders.stream(), systemFolders().stream()).toList();
    for (Path folder :
        Stream.concat(searched.stream(), Stream.of(Path.of("").toAbsolutePath())).toList()) {
      for (String file : files) {
        Path candidate = folder.resolve(file);
        tried.accept(candidate);
        if (Files.isRegularFile(candidate)
            && !isLinkerScript(candidate)
            && (!file.endsWith(".a") || versioned(name, folder).isEmpty())) {
          return candidate;
        }
      }
      Optional<Path> versioned = versioned(name, folder);
      if (versioned.isPresent()) {
        tried.accept(versioned.get());
        return versioned.get();
      }
    }
    throw ErrorCode.LINK_FAILED.error(
        "cannot find the library '" + name + "'; give its path, or its folder with -L");
  }

  /** Loads a library that has been found, for as long as an arena lives. */
  public static SymbolLookup open(Path file, Arena arena) {
    try {
      return SymbolLookup.libraryLookup(file, arena);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.LINK_FAILED.error(
          "cannot load "
              + file
              + ": it is not a shared library for this machine, or lacks one that it needs",
          e);
    }
  }

  /**
   * Returns the C library and its companions on Linux, or nothing if the C library is not found.
   */
  public static List<Path> ofTheSystem() {
    List<Path> found =
        Stream.of(
                "libc.so.6",
                "libm.so.6",
                "libpthread.so.0",
                "libdl.so.2",
                "libgcc_s.so.1",
                "ld-linux-x86-64.so.2",
                "ld-linux-aarch64.so.1")
            .flatMap(
                file ->
                    systemFolders().stream()
                        .map(folder -> folder.resolve(file))
                        .filter(Files::isRegularFile)
                        .limit(1))
            .toList();
    return found.stream().anyMatch(file -> file.endsWith("libc.so.6")) ? found : List.of();
  }

  /** A system without development files has only {@code libz.so.1}, and no {@code libz.so}. */
  private static Optional<Path> versioned(String name, Path folder) {
    String[] files =
        folder
            .toFile()
            .list((_, file) -> file.matches(Pattern.quote("lib" + name + ".so") + "\\.\\d+"));
    return Arrays.stream(Objects.requireNonNullElse(files, new String[0]))
        .max(Comparator.naturalOrder())
        .map(folder::resolve);
  }

  /** The C library's {@code libm.so} is a short text file, which only a linker can read. */
  private static boolean isLinkerScript(Path file) {
    return file.toString().endsWith(".so")
        && file.toFile().length() < 1024
        && SourceFormats.binaryKindOf(Bytes.readInput(file)).isEmpty();
  }

  private static List<Path> systemFolders() {
    String multiarch = Target.HOST.architecture() + "-linux-gnu";
    return Stream.concat(
            Arrays.stream(System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(":", -1))
                .filter(folder -> !folder.isEmpty()),
            Stream.of(
                "/usr/local/lib",
                "/usr/lib/" + multiarch,
                "/lib/" + multiarch,
                "/usr/lib64",
                "/lib64",
                "/usr/lib",
                "/opt/homebrew/lib"))
        .map(Path::of)
        .toList();
  }
}
