package dev.gantry.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NpyFileTest {
  private static final String NEGATE =
      "kernel void k(global short *data) { data[get_global_id(0)] *= -1; }";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 | <i2 | False | (2, 3) | 010002000300040005000001
      2 | <i2 | False | (2, 3) | 010002000300040005000001
      3 | >i2 | False | (2, 3) | 000100020003000400050100
      1 | <i2 | True  | (1, 6) | 010002000300040005000001
      """)
  void anArrayIsReadRightlyAndSavedWithItsShape(
      int version, String type, String fortran, String shape, String data) throws IOException {
    Path saved = folder.resolve("out.npy");
    Invocation.of(
            "run %s --global 6 --arg data=%s --print data --save data=%s",
            source(NEGATE), npy(version, "'" + type + "'", fortran, shape, data), saved)
        .assertPrinted("-1 -2 -3 -4 -5 -256");
    assertThat(saved)
        .hasSameBinaryContentAs(npy(1, "'<i2'", "False", shape, "fffffefffdfffcfffbff00ff"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 | <f8 | False | (1,)   | 0000000000000000 | holds float64, not int16
      1 | <u2 | False | (1,)   | 0000             | holds uint16, not int16
      1 | <i2 | True  | (2, 2) | 0000000000000000 | Fortran order
      1 | <i2 | False | (3,)   | 0000             | cut short
      1 | <i2 | False | (4611686018427387904, 4) | 0000 | cut short
      1 | <i2 | Maybe | (1,)   | 0000             | damaged
      4 | <i2 | False | (1,)   | 0000             | version 4
      """)
  void anArrayThatWouldBeMisreadIsRefusedWithTheCause(
      int version, String type, String fortran, String shape, String data, String cause)
      throws IOException {
    Invocation.of(
            "run %s --global 1 --arg data=%s",
            source(NEGATE), npy(version, "'" + type + "'", fortran, shape, data))
        .assertFailed(2, "parameter 0 'data' (global short*)", cause);
  }

  @Test
  void aBufferOfStructsTakesRecordsAndKeepsTheirType() throws IOException {
    String records = "[('größe', '<i2'), ('pair', '|u1', (2,))]";
    Path saved = folder.resolve("out.npy");
    Path source =
        source(
            "typedef struct { short size; uchar pair[2]; } Item; kernel void k(global Item *data) { data->pair[1] = data->size; }");
    Invocation.of(
            "run %s --global 1 --arg data=%s --save data=%s",
            source, npy(3, records, "False", "(1,)", "07000102"), saved)
        .assertPrinted("");
    assertThat(saved).hasSameBinaryContentAs(npy(3, records, "False", "(1,)", "07000107"));
    Invocation.of(
            "run %s --global 1 --arg data=%s", source, npy(3, records, "False", "(2,)", "07000102"))
        .assertFailed(2, "cut short");
  }

  private Path source(String code) throws IOException {
    return Files.writeString(folder.resolve("k.cl"), code);
  }

  private Path npy(int version, String type, String fortran, String shape, String data)
      throws IOException {
    byte[] header =
        ("{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }")
            .getBytes(UTF_8);
    int prefix = version == 1 ? 10 : 12;
    ByteBuffer start =
        ByteBuffer.wrap((" ".repeat(127) + "\n").getBytes(UTF_8))
            .order(ByteOrder.LITTLE_ENDIAN)
            .put("\u0093NUMPY".getBytes(ISO_8859_1))
            .put((byte) version)
            .put((byte) 0)
            .putInt(128 - prefix)
            .put(prefix, header);
    return Files.write(
        Files.createTempFile(folder, "array", ".npy"),
        Bytes.copyOf(start.array()).concat(Bytes.copyOf(HexFormat.of().parseHex(data))).toArray());
  }
}
