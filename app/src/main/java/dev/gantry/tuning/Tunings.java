package dev.gantry.tuning;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.domain.files.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A folder of tunings, with a file for each. Those of one program are in a folder of their own, so
 * that a build reads no others. Processes may share it.
 */
public final class Tunings {
  private static final String EXTENSION = ".tuning";
  private static final int FOLDER_NAME_LENGTH = 16;

  private final Path folder;

  public Tunings(Path folder) {
    this.folder = folder;
  }

  /**
   * Returns those in the folder that the system property {@code gantry.tunings.dir} or the variable
   * {@code GANTRY_TUNINGS_DIR} names, or else among the user's data.
   */
  public static Tunings forUser() {
    String chosen = System.getProperty("gantry.tunings.dir", "");
    return new Tunings(
        chosen.isBlank()
            ? Folders.forUserData("GANTRY_TUNINGS_DIR", "tunings")
            : Path.of(chosen).toAbsolutePath());
  }

  public Path folder() {
    return folder;
  }

  /** Returns every tuning, and logs a warning for each file that cannot be read. */
  public List<Tuning> list() {
    return list(
        problem ->
            System.getLogger(Tunings.class.getName()).log(System.Logger.Level.WARNING, problem));
  }

  /** Returns every tuning, and says what is wrong with each file that cannot be read. */
  public List<Tuning> list(Consumer<String> problems) {
    return read(filesIn(folder), problems);
  }

  /** Returns those of a build's sources and device, whose headers have not changed. */
  public List<Tuning> find(
      List<Source> sources,
      BuildOptions options,
      Supplier<BuildKey> build,
      Consumer<String> problems) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    BuildKey key = build.get();
    try {
      return read(filesIn(folderOf(key)), problems).stream()
          .filter(tuning -> tuning.build().hasSourcesAndDeviceOf(key))
          .filter(tuning -> tuning.headers().suit(sources, options))
          .toList();
    } catch (GantryException e) {
      problems.accept(e.getMessage());
      return List.of();
    }
  }

  /** Stores a tuning, in place of an earlier one for the same launch. */
  public void save(Tuning tuning) {
    Path file = folderOf(tuning.build()).resolve(tuning.id() + EXTENSION);
    try {
      Folders.createPrivate(folderOf(tuning.build()));
      AtomicFile.write(file, TuningFormat.write(tuning));
    } catch (IOException e) {
      throw GantryException.ofFile("store the tuning (" + tuning.describe() + ") as", file, e);
    }
  }

  /** Removes the tuning that has an id, and returns whether there was one. */
  public boolean remove(String id) {
    return delete(filesIn(folder).stream().filter(file -> idOf(file).equals(id)).toList()) > 0;
  }

  /** Removes every tuning and nothing else, and returns how many there were. */
  public int clear() {
    return delete(filesIn(folder));
  }

  private Path folderOf(BuildKey build) {
    return folder.resolve(build.sources().substring(0, FOLDER_NAME_LENGTH));
  }

  private static String idOf(Path file) {
    return String.valueOf(file.getFileName()).replace(EXTENSION, "");
  }

  private static List<Path> filesIn(Path root) {
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(root, 2, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(path -> String.valueOf(path.getFileName()).matches("\\p{XDigit}+\\" + EXTENSION))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw GantryException.ofFile("list the tunings in", root, e);
    } catch (UncheckedIOException e) {
      throw GantryException.ofFile("list the tunings in", root, requireNonNull(e.getCause()));
    }
  }

  private static List<Tuning> read(List<Path> files, Consumer<String> problems) {
    List<Tuning> tunings = new ArrayList<>();
    for (Path file : files) {
      try {
        tunings.add(TuningFormat.read(file));
      } catch (GantryException e) {
        problems.accept(e.getMessage() + "; 'gantry tunings remove " + idOf(file) + "' removes it");
      }
    }
    return tunings;
  }

  private static int delete(List<Path> files) {
    for (Path file : files) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw GantryException.ofFile("remove", file, e);
      }
    }
    return files.size();
  }
}
