package dev.gantry.tools;

import dev.gantry.domain.files.Folders;
import dev.gantry.domain.files.Leftovers;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A private folder that goes when it is closed, or when the JVM is told to end before that. */
final class TemporaryFolder implements AutoCloseable {
  private static final Path ROOT = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Leftovers.sweep(ROOT);
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(Folders::remove)));
    } catch (IllegalStateException shuttingDown) {
      // The caller is a shutdown hook itself, and the JVM waits for it to close its folders.
    }
  }

  private final Path path;

  TemporaryFolder() throws IOException {
    path = Folders.createPrivate(ROOT.resolve(Leftovers.newName()));
    if (!Folders.isOwn(path)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    OPEN.add(path);
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    Folders.remove(path);
    OPEN.remove(path);
  }
}
