package dev.gantry.domain;

import java.io.Serializable;
import java.nio.file.Path;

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
    Bytes content = Bytes.readInput(file);
    return new Source(
        file.toString(),
        SourceFormats.kindOf(file.toString(), content),
        content,
        directoryOf(file));
  }

  /** Reads a file of a given kind, whatever its name. */
  public static Source of(Path file, ImageKind kind) {
    return new Source(file.toString(), kind, Bytes.readInput(file), directoryOf(file));
  }

  /** Takes what a file of some name would hold. */
  public static Source of(String name, Bytes content) {
    return new Source(name, SourceFormats.kindOf(name, content), content, "");
  }

  public static Source openCl(String code) {
    return of("source.cl", Bytes.utf8(code));
  }

  /** Takes CUDA C. Its host code, if it has any, is left out. */
  public static Source cuda(String code) {
    return of("source.cu", Bytes.utf8(code));
  }

  /** Takes C for the host, or for whichever target it is compiled for. */
  public static Source c(String code) {
    return of("source.c", Bytes.utf8(code));
  }

  public static Source llvmIr(String code) {
    return of("source.ll", Bytes.utf8(code));
  }

  public static Source mlir(String code) {
    return of("source.mlir", Bytes.utf8(code));
  }

  /** Returns this source under another name. */
  public Source named(String name) {
    return new Source(name, kind, content, directory);
  }

  private static String directoryOf(Path file) {
    return String.valueOf(file.toAbsolutePath().getParent());
  }
}
