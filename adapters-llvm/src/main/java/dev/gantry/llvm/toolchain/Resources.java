package dev.gantry.llvm.toolchain;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.net.URISyntaxException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the files in this adapter's jar. */
public final class Resources {
  private Resources() {}

  public static Optional<Bytes> read(String name) {
    return Bytes.resource(Resources.class, "/" + name);
  }

  /** Returns the jar or the folder that a class was loaded from. */
  public static Path originOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException | FileSystemNotFoundException | IllegalArgumentException e) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          "the compile worker needs Gantry's jars as plain files, and "
              + type.getName()
              + " is in a nested one; unpack it",
          e);
    }
  }
}
