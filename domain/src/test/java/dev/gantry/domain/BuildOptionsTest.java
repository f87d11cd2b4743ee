package dev.gantry.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class BuildOptionsTest {
  @Test
  void includeDirectoriesKeepTheirOrder() {
    List<Path> folders =
        IntStream.range(0, 12)
            .mapToObj(i -> Path.of("folder" + (20 - i)).toAbsolutePath())
            .toList();
    BuildOptions options = BuildOptions.defaults();
    for (Path folder : folders) {
      options = options.withIncludeDirectory(folder);
    }
    assertThat(options.includeDirectories()).isEqualTo(folders);
  }

  @Test
  void aMacroCannotCarryAnOptionOrASecondLine() {
    assertThatThrownBy(() -> BuildOptions.defaults().withDefine("X -o", "1"))
        .hasMessageContaining("not a macro name");
    assertThatThrownBy(() -> BuildOptions.defaults().withDefine("X", "1\n#include <a>"))
        .hasMessageContaining("one line");
  }
}
