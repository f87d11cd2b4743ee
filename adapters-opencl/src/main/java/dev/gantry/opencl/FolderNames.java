package dev.gantry.opencl;

import dev.gantry.domain.GantryException;
import dev.gantry.domain.files.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names folders in a driver's options. Drivers split those at spaces and disagree on quoting, so a
 * folder whose name is not plain is reached through a link for as long as the build takes.
 */
final class FolderNames implements AutoCloseable {
  private static final Pattern PLAIN = Pattern.compile("[\\w/\\\\:.+~-]*");

  private final Map<Path, Path> links = new HashMap<>();
  private @Nullable Path home;

  String of(Path folder) {
    if (PLAIN.matcher(folder.toString()).matches()) {
      return folder.toString();
    }
    if (File.separatorChar == '\\') {
      // Making a link takes a privilege on Windows, where no name has a quotation mark.
      return '"' + folder.toString() + '"';
    }
    return links.computeIfAbsent(folder, this::link).toString();
  }

  /** Returns a driver's message with the folders' own names. */
  String restoredIn(String message) {
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      message = message.replace(link.getValue() + "/", link.getKey() + "/");
    }
    return message;
  }

  @Override
  public void close() {
    if (home != null) {
      Folders.remove(home);
    }
  }

  private Path link(Path folder) {
    try {
      home = home == null ? Files.createTempDirectory("gantry-include") : home;
      return Files.createSymbolicLink(home.resolve(String.valueOf(links.size())), folder);
    } catch (IOException e) {
      throw GantryException.ofFile("make a temporary link to", folder, e);
    }
  }
}
