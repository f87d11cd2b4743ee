package dev.gantry.cache;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.files.Leftovers;
import dev.gantry.ports.Cache;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps each entry in a file of a folder, behind a digest that exposes damage. When the folder
 * outgrows its limit, the entries that were used longest ago go. Other files in it are never
 * touched.
 */
public final class DiskCache implements Cache {
  private static final String SUFFIX = ".gantry";
  private static final int DIGEST_LENGTH = 64;
  private static final long DEFAULT_CAPACITY = 512L << 20;

  /** The folder is listed about this many times for each time that it could fill. */
  private static final long TRIMS_PER_CAPACITY = 64;

  /** How much a cache holds. */
  public record Usage(Path folder, long entries, long bytes, long capacity) {}

  private record Stored(File file, long size, long lastUsed) {}

  private final Path folder;
  private final long capacity;

  public DiskCache(Path folder, long capacity) {
    this.folder = folder;
    this.capacity = capacity;
  }

  public static DiskCache forUser() {
    return new DiskCache(Folders.forUser("GANTRY_CACHE_DIR", "code"), DEFAULT_CAPACITY);
  }

  @Override
  public Optional<Bytes> get(String key) {
    Path file = folder.resolve(key + SUFFIX);
    // An entry becomes running code, so one that another user has put here is not to be trusted.
    if (!Files.isRegularFile(file) || !Folders.isOwn(file) || file.toFile().length() > capacity) {
      return Optional.empty();
    }
    try {
      Bytes stored = Bytes.read(file);
      Bytes entry = stored.slice(Math.min(DIGEST_LENGTH, stored.size()), stored.size());
      file.toFile().setLastModified(System.currentTimeMillis());
      return Optional.of(entry).filter(_ -> stored.startsWith(seal(key, entry)));
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  @Override
  public void put(String key, Bytes entry) {
    try {
      Path file = Folders.createPrivate(folder).resolve(key + SUFFIX);
      Files.deleteIfExists(file);
      try (var stored = new AtomicFile(file)) {
        Folders.makePrivate(stored.draft());
        Files.write(stored.draft(), seal(key, entry).concat(entry).toArray());
        stored.commit();
      }
    } catch (IOException e) {
      System.getLogger(DiskCache.class.getName())
          .log(System.Logger.Level.DEBUG, "cannot store compiled code in " + folder, e);
    }
    // By chance, so that short-lived processes share the chore without keeping a count.
    if (ThreadLocalRandom.current().nextLong(capacity) < entry.size() * TRIMS_PER_CAPACITY) {
      trimTo(capacity);
    }
  }

  public Usage usage() {
    List<Stored> entries = list();
    return new Usage(
        folder, entries.size(), entries.stream().mapToLong(Stored::size).sum(), capacity);
  }

  public void clear() {
    trimTo(-1);
  }

  private void trimTo(long limit) {
    Leftovers.sweep(folder);
    long kept = 0;
    for (Stored entry : list()) {
      kept += entry.size();
      if (kept > limit) {
        entry.file().delete();
      }
    }
  }

  /** Lists the entries, the most recently used first. */
  private List<Stored> list() {
    File[] files =
        folder
            .toFile()
            .listFiles(
                (_, name) ->
                    name.endsWith(SUFFIX) && name.length() == DIGEST_LENGTH + SUFFIX.length());
    return Arrays.stream(Objects.requireNonNullElse(files, new File[0]))
        .map(file -> new Stored(file, file.length(), file.lastModified()))
        .sorted(Comparator.comparingLong(Stored::lastUsed).reversed())
        .toList();
  }

  private static Bytes seal(String key, Bytes entry) {
    return Bytes.utf8(Bytes.utf8(key + entry.digest()).digest());
  }
}
