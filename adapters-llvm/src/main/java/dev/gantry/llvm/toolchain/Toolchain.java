package dev.gantry.llvm.toolchain;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.domain.files.Folders;
import dev.gantry.ports.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
    return unpacked(
        unpacking -> {
          Path headers = unpacking.folder().resolve(HEADERS);
          Path complete = headers.resolve("all-unpacked");
          if (!Files.exists(complete)) {
            unpacking.complete(unpacking.filesBeside(HEADERS + "/stddef.h"));
            AtomicFile.write(complete, Bytes.EMPTY);
          }
          return requireNonNull(headers.getParent());
        });
  }

  /** Returns the folder of clang's own headers. */
  public static Path headers() {
    return home().resolve(HEADERS);
  }

  /** Returns a folder that holds just these headers. */
  public static Path folderOf(Set<Header> headers) {
    var content = new Encoder();
    headers.stream()
        .sorted(Comparator.comparing(Header::name))
        .forEach(header -> content.text(header.name()).bytes(header.content()));
    String name = "headers-" + content.toBytes().digest().substring(0, 16);
    return unpacked(
        unpacking -> {
          Path folder = Folders.createPrivate(unpacking.folder().resolve(name));
          for (Header header : headers) {
            Path file = folder.resolve(header.name());
            if (!Files.exists(file) || !Bytes.read(file).equals(header.content())) {
              Folders.createPrivate(requireNonNull(file.getParent()));
              AtomicFile.write(file, header.content());
            }
          }
          return folder;
        });
  }

  /** Returns the libraries that the binding needs, in the order to load them. */
  public static List<Path> libraries() {
    return PLATFORM.libraries().stream()
        .filter(library -> !library.contains("clang"))
        .map(library -> home().resolve(PLATFORM.installedName(library)))
        .toList();
  }

  /** A cleaner of caches may remove the folder under a process that runs for long. */
  private static synchronized Path home() {
    if (home == null || !Files.exists(home.resolve(PLATFORM.program("clang")))) {
      List<String> files = new ArrayList<>(PLATFORM.libraries());
      Stream.of("clang", "lld", "llc").map(PLATFORM::program).forEach(files::add);
      files.addAll(List.of(HEADERS + "/opencl-c-base.h", HEADERS + "/opencl-c.h"));
      home =
          unpacked(
              unpacking -> {
                unpacking.complete(files);
                return unpacking.folder();
              });
    }
    return home;
  }

  private static Path unpacked(ToolFolders.Use<Unpacking, Path> work) {
    String name = "llvm-" + VERSION + "-" + PLATFORM.classifier();
    try {
      return ToolFolders.firstThatServes(
          folder -> work.apply(new Unpacking(PLATFORM, folder.resolve(name))));
    } catch (IOException e) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          "cannot unpack LLVM ("
              + e
              + "); set GANTRY_TOOLS_DIR to a writable folder with 300 MB free",
          e);
    }
  }
}
