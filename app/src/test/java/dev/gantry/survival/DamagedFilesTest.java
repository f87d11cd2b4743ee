package dev.gantry.survival;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.OnCpu;
import dev.gantry.data.ArrayData;
import dev.gantry.data.DataFormat;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file with any byte changed, or cut anywhere, is read or refused with a typed error. */
final class DamagedFilesTest extends OnCpu {
  @Test
  void anObjectFile() {
    Bytes object = compiler().compile(Target.HOST, ImageKind.OBJECT, DEFAULTS, saxpy()).content();

    assertSurvivesDamage(object, 2000, damaged -> Binaries.toImage(Source.of("k.o", damaged)));
  }

  @Test
  void aNumpyFile(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("data.npy");
    DataFormat.NPY.write(ArrayData.flat(floats(2), ScalarType.FLOAT), file);

    assertSurvivesDamage(
        Bytes.read(file),
        500,
        damaged -> {
          AtomicFile.writeOutput(file, damaged);
          DataFormat.NPY.read(file, ScalarType.FLOAT, cpu()).buffer().close();
        });
  }

  private static void assertSurvivesDamage(Bytes whole, int rounds, Consumer<Bytes> read) {
    var random = new Random(8);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      byte[] bytes = whole.toArray();
      int position = random.nextInt(bytes.length);
      bytes[position] ^= (byte) random.nextInt(1, 256);
      try {
        read.accept(Bytes.copyOf(round % 4 == 0 ? Arrays.copyOf(bytes, position) : bytes));
      } catch (GantryException e) {
        assertThat(e.code()).as(e.getMessage()).isNotEqualTo(ErrorCode.INTERNAL);
        refused++;
      }
    }
    assertThat(refused).isGreaterThanOrEqualTo(rounds / 4);
  }
}
