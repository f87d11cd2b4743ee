package dev.gantry.llvm.toolchain;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.files.Leftovers;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Copies files of bytedeco's jar into a folder, where they can be run. */
record Unpacking(Platform platform, Path folder) {

  /** Whether all the files are there, and none is cut short. */
  private boolean isComplete(List<String> files) throws IOException {
    for (String file : files) {
      if (!isWhole(file)) {
        return false;
      }
    }
    return true;
  }

  /** Unpacks what is missing. Of processes that race each other, one does the work. */
  void complete(List<String> files) throws IOException {
    if (isComplete(files)) {
      return;
    }
    try (FileChannel turn =
        FileChannel.open(
            Folders.createPrivate(folder).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      awaitTurn(turn);
      Leftovers.sweep(folder);
      for (String file : files) {
        if (!isWhole(file)) {
          unpack(file);
        }
      }
    }
  }

  /** Lists the files under the folder in the jar that holds a given one. */
  List<String> filesBeside(String file) throws IOException {
    String parent = resource(file.substring(0, file.lastIndexOf('/') + 1));
    return ((JarURLConnection) open(file))
        .getJarFile().stream()
            .filter(entry -> !entry.isDirectory() && entry.getName().startsWith(parent))
            .map(entry -> entry.getName().substring(resource("").length()))
            .toList();
  }

  private static void awaitTurn(FileChannel turn) {
    try {
      turn.lock();
    } catch (FileLockInterruptionException | ClosedByInterruptException e) {
      throw ErrorCode.CANCELLED.error("unpacking LLVM was interrupted", e);
    } catch (IOException | OverlappingFileLockException noLocking) {
      // Each file appears whole, so the lock only saves work.
    }
  }

  private boolean isWhole(String file) throws IOException {
    URLConnection packed = open(file);
    File unpacked = destination(file).toFile();
    return unpacked.isFile()
        && (!(packed instanceof JarURLConnection jar)
            || jar.getJarEntry().getSize() == unpacked.length());
  }

  private void unpack(String file) throws IOException {
    Folders.createPrivate(requireNonNull(destination(file).getParent()));
    try (InputStream content = open(file).getInputStream();
        var unpacked = new AtomicFile(destination(file))) {
      Files.copy(content, unpacked.draft(), StandardCopyOption.REPLACE_EXISTING);
      unpacked.draft().toFile().setExecutable(true);
      unpacked.commit();
    }
  }

  private Path destination(String file) {
    return folder.resolve(platform.installedName(file));
  }

  private URLConnection open(String file) throws IOException {
    URL packed = Unpacking.class.getClassLoader().getResource(resource(file));
    if (packed == null) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          "LLVM's native files are not on the class path; add org.bytedeco:llvm with the classifier"
              + " "
              + platform.classifier());
    }
    return packed.openConnection();
  }

  private String resource(String file) {
    return "org/bytedeco/llvm/" + platform.classifier() + "/" + file;
  }
}
