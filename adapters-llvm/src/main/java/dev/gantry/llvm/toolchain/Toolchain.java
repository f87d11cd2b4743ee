package dev.gantry.llvm.toolchain;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.domain.files.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import org.jspecify.annotations.Nullable;

/**
 * The clang, lld and LLVM library of bytedeco's jar. They are unpacked on first use, once per user.
 */
public final class Toolchain {
  public static final String VERSION = "20.1.7";
  private static final String HEADERS = "lib/clang/20/include";
  private static final Platform PLATFORM = Platform.current();

  private static @Nullable Path home;

  private Toolchain() {}

  public static Path clang() {
    return home().resolve(PLATFORM.program("clang"));
  }

  public static Path lld() {
    return home().resolve(PLATFORM.program("lld"));
  }

  public static Path llc() {
    return home().resolve(PLATFORM.program("llc"));
  }

  /** Returns the folder with all of clang's own headers, which only C needs. */
  public static synchronized Path resourceFolder() {
    Path complete = headers().resolve("all-unpacked");
    if (!Files.exists(complete)) {
      try {
        var jar =
            (JarURLConnection)
                requireNonNull(
                        Toolchain.class
                            .getClassLoader()
                            .getResource(resource(HEADERS + "/stddef.h")))
                    .openConnection();
        for (JarEntry entry :
            jar.getJarFile().stream()
                .filter(file -> !file.isDirectory() && file.getName().startsWith(resource(HEADERS)))
                .toList()) {
          String file = entry.getName().substring(resource("").length());
          unpack(file, home().resolve(file));
        }
        AtomicFile.write(complete, Bytes.EMPTY);
      } catch (IOException e) {
        throw cannotUnpack(e);
      }
    }
    return requireNonNull(headers().getParent());
  }

  /** Returns the folder of clang's own headers. */
  public static Path headers() {
    return home().resolve(HEADERS);
  }

  /** Returns the libraries that the binding needs, in the order to load them. */
  public static List<Path> libraries() {
    return PLATFORM.libraries().stream()
        .filter(library -> !library.contains("clang"))
        .map(library -> home().resolve(PLATFORM.installedName(library)))
        .toList();
  }

  /** Returns a folder of this user's from which code may be run. */
  public static Path executableFolder() {
    Path preferred = Folders.forUser("GANTRY_TOOLS_DIR", "tools");
    try {
      if (Files.isWritable(Folders.createPrivate(preferred))) {
        return preferred;
      }
      throw new AccessDeniedException(preferred.toString());
    } catch (IOException e) {
      return spareFolder(e);
    }
  }

  /** With a read-only home, a folder among the temporary files serves, if no one else owns it. */
  private static Path spareFolder(IOException cause) {
    try {
      Path probe = Files.createTempFile("gantry", null);
      UserPrincipal self = Files.getOwner(probe);
      Files.delete(probe);
      Path spare =
          Folders.createPrivate(
              probe.resolveSibling(
                  "gantry-tools-" + Bytes.utf8(self.getName()).digest().substring(0, 8)));
      if (Files.getOwner(spare, LinkOption.NOFOLLOW_LINKS).equals(self)) {
        return spare;
      }
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    throw cannotUnpack(cause);
  }

  private static synchronized Path home() {
    if (home == null) {
      List<String> files = new ArrayList<>(PLATFORM.libraries());
      files.addAll(
          List.of(
              PLATFORM.program("clang"),
              PLATFORM.program("lld"),
              PLATFORM.program("llc"),
              HEADERS + "/opencl-c-base.h",
              HEADERS + "/opencl-c.h"));
      String name = "llvm-" + VERSION + "-" + PLATFORM.classifier();
      Path folder = executableFolder().resolve(name);
      try {
        for (String file : files) {
          unpack(file, folder.resolve(PLATFORM.installedName(file)));
        }
      } catch (IOException e) {
        throw cannotUnpack(e);
      }
      home = folder;
    }
    return home;
  }

  /** Each file appears whole, so processes that race each other all succeed. */
  private static void unpack(String file, Path destination) throws IOException {
    if (Files.exists(destination)) {
      return;
    }
    Folders.createPrivate(requireNonNull(destination.getParent()));

    try (InputStream content =
            Toolchain.class.getClassLoader().getResourceAsStream(resource(file));
        var unpacked = new AtomicFile(destination)) {
      if (content == null) {
        throw ErrorCode.TOOL_UNAVAILABLE.error(
            "LLVM's native files are not on the class path; add org.bytedeco:llvm with the classifier "
                + PLATFORM.classifier());
      }
      Files.copy(content, unpacked.draft(), StandardCopyOption.REPLACE_EXISTING);
      unpacked.draft().toFile().setExecutable(true);
      unpacked.commit();
    }
  }

  private static String resource(String file) {
    return "org/bytedeco/llvm/" + PLATFORM.classifier() + "/" + file;
  }

  private static GantryException cannotUnpack(IOException cause) {
    return ErrorCode.TOOL_UNAVAILABLE.error(
        "cannot unpack LLVM ("
            + cause
            + "); set GANTRY_TOOLS_DIR to a writable folder with 300 MB free",
        cause);
  }
}
