package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.files.FileState;
import dev.gantry.tuning.BuildKey;
import dev.gantry.tuning.Headers;
import dev.gantry.tuning.LaunchKey;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Tuning;
import dev.gantry.tuning.Tunings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningFormatTest {
  private static final Tuning FIXTURE =
      new Tuning(
          "matmul.cl",
          new BuildKey(
              "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
              "cpu",
              "A processor, 2 threads; Gantry; x86_64-unknown-linux-gnu; znver3; +avx2",
              Map.of("define.SCALE", "2")),
          new Headers(
              List.of("/home/zoë/kernels"),
              List.of(
                  new FileState(
                      "/home/zoë/kernels/tile size.h",
                      "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"))),
          new LaunchKey(
              "matmul",
              Range.of(64, 32).withOffset(0, 8),
              List.of("buffer:1024", "buffer:1024@0:0", "local:256", "value:40000000", "null")),
          new Settings(new Size(16, 4, 1), Map.of("TILE", "16"), 8, 2),
          false,
          Duration.ofNanos(2_500_000),
          Duration.ofMillis(1));

  @TempDir Path folder;
  private final List<String> problems = new ArrayList<>();

  @Test
  void version1OpensWhole() throws IOException {
    assertThat(listOf(fixture())).containsExactly(FIXTURE);
    assertThat(listOf("\uFEFF" + fixture().replace("\n", "\r\n"))).containsExactly(FIXTURE);
    assertThat(FIXTURE.id()).isEqualTo("c87582e74564");
  }

  @Test
  void whatIsStoredIsVersion1() throws IOException {
    new Tunings(folder).save(FIXTURE);

    Path file = folder.resolve("e3b0c44298fc1c14", FIXTURE.id() + ".tuning");
    assertThat(Files.readAllLines(file))
        .filteredOn(line -> !line.startsWith("#"))
        .isEqualTo(fixture().lines().skip(1).toList());
  }

  @Test
  void aFileThatIsCutShortOrNewerIsReportedAndLeftAlone() throws IOException {
    assertThat(listOf(fixture().substring(0, fixture().indexOf("version=")))).isEmpty();
    assertThat(listOf(fixture().replace("vectorWidth=8", "vectorWidth=7"))).isEmpty();
    assertThat(listOf(fixture().replace("version=1", "version=2"))).isEmpty();

    assertThat(problems)
        .satisfiesExactly(
            cut -> assertThat(cut).contains("damaged", "no version", "gantry tunings remove abc"),
            invalid -> assertThat(invalid).contains("damaged", "vector width"),
            newer -> assertThat(newer).contains("version 2", "newer Gantry"));
    assertThat(folder.resolve("abc.tuning")).exists();
  }

  @Test
  void clearingRemovesOnlyTunings() throws IOException {
    Path other = Files.writeString(folder.resolve("notes.tuning"), "mine");
    var tunings = new Tunings(folder);
    tunings.save(FIXTURE);

    assertThat(tunings.clear()).isEqualTo(1);
    assertThat(tunings.list()).isEmpty();
    assertThat(other).exists();
  }

  private List<Tuning> listOf(String text) throws IOException {
    Files.writeString(folder.resolve("abc.tuning"), text);
    return new Tunings(folder).list(problems::add);
  }

  private static String fixture() {
    return Bytes.resource(TuningFormatTest.class, "version-1.tuning").orElseThrow().text();
  }
}
