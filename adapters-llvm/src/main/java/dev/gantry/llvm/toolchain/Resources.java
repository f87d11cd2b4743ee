package dev.gantry.llvm.toolchain;

import dev.gantry.domain.Bytes;
import java.util.Optional;

/** Reads the files in this adapter's jar. */
public final class Resources {
  private Resources() {}

  public static Optional<Bytes> read(String name) {
    return Bytes.resource(Resources.class, "/" + name);
  }
}
