package dev.gantry.llvm.cpu;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.files.Leftovers;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.llvm.toolchain.ToolFolders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Hands a shared library's bytes to the operating system's loader, which takes only a file. */
final class LibraryLoader {
  private static final int MFD_CLOEXEC = 1;

  private LibraryLoader() {}

  static SymbolLookup load(Image image, Arena arena) {
    try {
      Optional<SymbolLookup> loaded = fromMemory(image.content(), arena);
      return loaded.isPresent()
          ? loaded.get()
          : ToolFolders.firstThatServes(folder -> fromDisk(image.content(), folder, arena));
    } catch (IOException | IllegalArgumentException e) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error(
          "cannot load the code of "
              + image.name()
              + " ("
              + e.getMessage()
              + "); set GANTRY_TOOLS_DIR to a folder that has room and allows running programs",
          e);
    }
  }

  /** Linux has files that are only in memory, which need no disk and cannot be left behind. */
  private static Optional<SymbolLookup> fromMemory(Bytes library, Arena arena) {
    if (Platform.current() != Platform.LINUX) {
      return Optional.empty();
    }
    try (Arena call = Arena.ofConfined()) {
      int descriptor =
          (int)
              NativeCalls.ofLibc(
                  "memfd_create", call.allocateFrom("gantry-kernel").address(), MFD_CLOEXEC);
      try {
        String file = newNameFor(descriptor);
        try (var out = new FileOutputStream(file)) {
          out.write(library.toArray());
        }
        return Optional.of(SymbolLookup.libraryLookup(file, arena));
      } finally {
        NativeCalls.ofLibc("close", descriptor);
      }
    } catch (IOException | IllegalArgumentException | NoSuchElementException notOnThisSystem) {
      return Optional.empty();
    }
  }

  /**
   * The loader takes a name that it has seen for the library that it has loaded, and descriptors
   * are reused. So the path is spelled in a new way each time, with random runs of "./" and "/".
   */
  private static String newNameFor(int descriptor) throws IOException {
    String spelling = Long.toBinaryString(ThreadLocalRandom.current().nextLong());
    return Path.of("/proc/self/fd").toRealPath()
        + spelling.replace("0", "/").replace("1", "/.")
        + "/"
        + descriptor;
  }

  private static SymbolLookup fromDisk(Bytes library, Path folder, Arena arena) throws IOException {
    Leftovers.sweep(folder);
    Path file = Folders.createPrivate(folder).resolve(Leftovers.newName());
    try {
      Files.write(file, library.toArray(), StandardOpenOption.CREATE_NEW);
      return SymbolLookup.libraryLookup(file, arena);
    } finally {
      // Windows keeps a loaded library's file locked.
      if (!file.toFile().delete()) {
        file.toFile().deleteOnExit();
      }
    }
  }
}
