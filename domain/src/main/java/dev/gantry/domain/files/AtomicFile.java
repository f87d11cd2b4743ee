package dev.gantry.domain.files;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.GantryException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;

/** A file that appears whole or not at all: it is written under another name and then renamed. */
public final class AtomicFile implements AutoCloseable {
  private final Path destination;
  private final Path draft;

  /** Starts a draft beside the destination, or beside the file that it links to. */
  public AtomicFile(Path destination) throws IOException {
    boolean exists = Files.exists(destination);
    if (exists && !Files.isRegularFile(destination)) {
      throw new FileSystemException(destination.toString(), null, "it is not a regular file");
    }
    this.destination = exists ? destination.toRealPath() : destination;
    draft = Files.createFile(this.destination.resolveSibling(Leftovers.newName()));
    if (exists && Files.getFileAttributeView(draft, PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(destination));
    }
  }

  public static void write(Path destination, Bytes content) throws IOException {
    try (var file = new AtomicFile(destination)) {
      Files.write(file.draft(), content.toArray());
      file.commit();
    }
  }

  /** Writes a file that a user asked for, and reports a failure in their terms. */
  public static void writeOutput(Path destination, Bytes content) {
    try {
      write(destination, content);
    } catch (IOException e) {
      throw GantryException.ofFile("write", destination, e);
    }
  }

  /** Returns the path to write to. */
  public Path draft() {
    return draft;
  }

  public void commit() throws IOException {
    Files.move(draft, destination, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Discards the draft, unless it was committed. */
  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
  }
}
