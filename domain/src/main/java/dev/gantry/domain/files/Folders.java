package dev.gantry.domain.files;

import dev.gantry.domain.invoke.NativeCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds, creates and removes the folders that Gantry keeps for a user. */
public final class Folders {
  private Folders() {}

  /** Returns the folder that an environment variable names, or else one in the user's cache. */
  public static Path forUser(String variable, String name) {
    return forUser(variable, "XDG_CACHE_HOME", "LOCALAPPDATA", ".cache", name);
  }

  /** Does the same for what must outlive a cache, which is among the user's data. */
  public static Path forUserData(String variable, String name) {
    return forUser(variable, "XDG_DATA_HOME", "APPDATA", ".local/share", name);
  }

  private static Path forUser(
      String variable, String onUnix, String onWindows, String inHome, String name) {
    return setting(variable)
        .orElseGet(
            () ->
                setting(onUnix)
                    .or(() -> setting(onWindows))
                    .orElseGet(
                        () ->
                            setting("HOME")
                                .orElse(Path.of(System.getProperty("user.home")))
                                .resolve(inHome))
                    .resolve("gantry", name));
  }

  /** Creates a folder and its parents. Those that are new are closed to other users. */
  public static Path createPrivate(Path folder) throws IOException {
    return isUnix(folder)
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }

  /** Closes a file to other users. */
  public static void makePrivate(Path file) throws IOException {
    if (isUnix(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
  }

  /**
   * Whether a file exists, and is this user's where the system has such owners. Links are not
   * followed.
   */
  public static boolean isOwn(Path file) {
    try {
      return isUnix(file)
          ? Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS)
              .equals((int) NativeCalls.ofLibc("geteuid"))
          : Files.exists(file);
    } catch (IOException absent) {
      return false;
    }
  }

  /** Removes a file, or a folder with all in it, as far as it can. Links are not followed. */
  public static void remove(Path root) {
    try (Stream<Path> paths = Files.walk(root)) {
      paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException | UncheckedIOException e) {
      System.getLogger(Folders.class.getName())
          .log(System.Logger.Level.DEBUG, "cannot remove " + root, e);
    }
  }

  /** Whether a file has Unix attributes, such as a mode and an owner. */
  public static boolean isUnix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static Optional<Path> setting(String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .filter(value -> !value.isBlank())
        .map(value -> Path.of(value).toAbsolutePath());
  }
}
