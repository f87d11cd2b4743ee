package dev.gantry.domain.files;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names temporary files so that those of a process that was killed can be found and removed. */
public final class Leftovers {
  private static final Pattern NAME = Pattern.compile("\\.gantry-(\\d{1,10})-\\p{XDigit}+\\.tmp");

  /** A process in another container can share a folder, and its number means nothing here. */
  private static final Duration GRACE = Duration.ofMinutes(10);

  private Leftovers() {}

  /** Returns a new name for a file or a folder that this process means to remove. */
  public static String newName() {
    return ".gantry-"
        + ProcessHandle.current().pid()
        + "-"
        + Long.toHexString(ThreadLocalRandom.current().nextLong())
        + ".tmp";
  }

  /** Removes from a folder what this user's dead processes have left. */
  public static void sweep(Path folder) {
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      Matcher parts = NAME.matcher(name);
      if (parts.matches() && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty()) {
        Path file = folder.resolve(name);
        long age = System.currentTimeMillis() - file.toFile().lastModified();
        if (age > GRACE.toMillis() && Folders.isOwn(file)) {
          Folders.remove(file);
        }
      }
    }
  }
}
