package dev.gantry.domain;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An input to a build, held in memory.
 *
 * @param name what diagnostics call it
 * @param directory where its {@code #include "…"} lines look first; empty if it is not from a file
 */
public record Source(String name, ImageKind kind, Bytes content, String directory)
    implements Serializable {
  /** The largest input file, in bytes. */
  public static final int MAX_SIZE = 256 << 20;

  public Source {
    content = SourceFormats.withoutByteOrderMark(name, content);
  }

  /**
   * Reads a file. A binary file's kind comes from its content, a text file's from its extension.
   */
  public static Source of(Path file) {
    Bytes content = read(file);
    return new Source(
        file.toString(), SourceFormats.kindOf(file, content), content, directoryOf(file));
  }

  /** Reads a file of a given kind, whatever its name. */
  public static Source of(Path file, ImageKind kind) {
    return new Source(file.toString(), kind, read(file), directoryOf(file));
  }

  public static Source openCl(String code) {
    return new Source("source.cl", ImageKind.OPENCL_C, Bytes.utf8(code), "");
  }

  public static Source llvmIr(String code) {
    return new Source("source.ll", ImageKind.LLVM_IR, Bytes.utf8(code), "");
  }

  /** Returns this source under another name. */
  public Source named(String name) {
    return new Source(name, kind, content, directory);
  }

  public Image toImage() {
    return new Image(name, directory, kind, content, List.of(), List.of());
  }

  private static String directoryOf(Path file) {
    return String.valueOf(file.toAbsolutePath().getParent());
  }

  private static Bytes read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) <= MAX_SIZE) {
        byte[] content = in.readNBytes(MAX_SIZE + 1);
        if (content.length <= MAX_SIZE) {
          return Bytes.copyOf(content);
        }
      }
      throw ErrorCode.BAD_FILE.error(
          file + " is over the limit of " + (MAX_SIZE >> 20) + " MiB for an input");
    } catch (IOException e) {
      throw GantryException.ofFile("read", file, e);
    }
  }
}
