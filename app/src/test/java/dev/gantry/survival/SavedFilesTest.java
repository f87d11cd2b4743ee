package dev.gantry.survival;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.OnCpu;
import dev.gantry.Program;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sources give the same result however an editor has saved them. */
final class SavedFilesTest extends OnCpu {
  private static final String HEADER = "// café\n#define TWICE(x) \\\n  (2 * (x))\n";
  private static final String SOURCE =
      """
      #include "twice.h"
      /* naïve */
      kernel void k(global int *out) {
        *out = TWICE(__LINE__);
      } // fin
      """;

  static Stream<Named<Function<String, byte[]>>> editors() {
    return Stream.of(
        Named.of("clean", text -> text.getBytes(UTF_8)),
        Named.of("BOM", text -> ("\ufeff" + text).getBytes(UTF_8)),
        Named.of("CRLF", text -> text.replace("\n", "\r\n").getBytes(UTF_8)),
        Named.of("Latin-1", text -> text.getBytes(ISO_8859_1)),
        Named.of("no final newline", text -> text.strip().getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("editors")
  void aSourceAndItsHeaderGiveTheSameResult(Function<String, byte[]> save, @TempDir Path root)
      throws IOException {
    Path folder = Files.createDirectory(root.resolve("mes données"));
    Files.write(folder.resolve("twice.h"), save.apply(HEADER));
    Path source = Files.write(folder.resolve("mon noyau é.CL"), save.apply(SOURCE));
    Buffer out = ints(1);

    Program program = cpu().build(Source.of(source));
    program.kernel().run(Range.of(1), out);

    assertThat(out.toIntArray()).containsExactly(8);
    assertThat(program.report().warnings()).isEmpty();
  }
}
