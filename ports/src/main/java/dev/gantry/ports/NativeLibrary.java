package dev.gantry.ports;

import java.nio.file.Path;
import java.util.List;

/**
 * A shared library in which host modules and CPU kernels find the symbols that nothing else has.
 *
 * @param name a path, a file name, or a short name such as {@code z}
 * @param directories where to look for it; users' {@code -l} options look there too, after their
 *     own folders
 */
public record NativeLibrary(String name, List<Path> directories) {
  public NativeLibrary {
    directories = List.copyOf(directories);
  }
}
