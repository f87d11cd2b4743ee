package dev.gantry.llvm.toolchain;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.files.Folders;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The folders of this user's from which code may be run. With a home that is read-only or full, one
 * among the temporary files serves.
 */
public final class ToolFolders {
  /** Work on files, in a folder that may not exist yet. */
  public interface Use<F, T> {
    T apply(F folder) throws IOException;
  }

  private ToolFolders() {}

  /** Does the work in the first folder where it succeeds. */
  public static <T> T firstThatServes(Use<Path, T> work) throws IOException {
    try {
      return work.apply(Folders.forUser("GANTRY_TOOLS_DIR", "tools"));
    } catch (IOException e) {
      String user = Bytes.utf8(System.getProperty("user.name")).digest().substring(0, 8);
      Path spare =
          Path.of(System.getProperty("java.io.tmpdir"), "gantry-tools-" + user).toAbsolutePath();
      if (!Folders.isOwn(Folders.createPrivate(spare))) {
        throw e;
      }
      return work.apply(spare);
    }
  }
}
