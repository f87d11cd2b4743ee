package dev.gantry.cuda;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Where the CUDA toolkit may be installed. */
final class Toolkit {
  private Toolkit() {}

  /** Returns some folders of each installation that the environment names. */
  static List<Path> folders(String... names) {
    return Stream.of("CUDA_HOME", "CUDA_PATH")
        .map(System::getenv)
        .filter(Objects::nonNull)
        .flatMap(home -> Stream.of(names).map(name -> Path.of(home, name)))
        .toList();
  }
}
