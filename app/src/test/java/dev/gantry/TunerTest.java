package dev.gantry;

import static dev.gantry.OnCpu.assertFails;
import static dev.gantry.OnCpu.tabulate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Source;
import dev.gantry.tuning.BuildKey;
import dev.gantry.tuning.SearchSpace;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Tolerance;
import dev.gantry.tuning.Trial;
import dev.gantry.tuning.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TunerTest {
  private static final Source SOURCE = OnCpu.resource("tuning.cl");
  private static final Range RANGE = Range.of(64);

  /** With the width given, a search has few candidates. */
  private static final BuildOptions OPTIONS = BuildOptions.defaults().withVectorWidth(1);

  private static Gantry gantry;
  private static Device cpu;

  private final Map<String, Trial.Outcome> outcomes = new LinkedHashMap<>();

  @BeforeAll
  static void open(@TempDir Path folder) {
    System.setProperty("gantry.tunings.dir", folder.toString());
    gantry = Gantry.open();
    System.clearProperty("gantry.tunings.dir");
    cpu = gantry.device("cpu");
  }

  @AfterEach
  void forget() {
    gantry.tunings().clear();
  }

  @AfterAll
  static void close() {
    gantry.close();
  }

  @Test
  void dropsWhatFailsOrDiffersAndLeavesTheInputsAlone() {
    Buffer data = counting(cpu, 64);

    Tuning tuning =
        tuner(cpu, SOURCE)
            .kernel("scale")
            .tryDefine("WASTE", "1", "2", "3", "5", "0")
            .tune(RANGE, data, 3);

    assertThat(tuning.describe()).isEqualTo("-D WASTE=0");
    assertThat(dropped("-D WASTE=1")).contains("this value does not build");
    assertThat(dropped("-D WASTE=2")).contains("element 1 of parameter 0 'data'");
    assertThat(dropped("-D WASTE=3")).contains("'data'", "64");
    assertThat(dropped("-D WASTE=5")).contains("time limit");
    assertThat(data.toIntArray()).isEqualTo(tabulate(64, i -> i));
    assertThat(gantry.tunings().list()).containsExactly(tuning);
  }

  @Test
  void aMacroIsUsedOnlyForTheLaunchThatItWasCheckedFor() {
    Tuning tuning = tuneScale(SOURCE);
    Source edited = Source.openCl(SOURCE.content().text() + "// edited");

    assertThat(logOfScale(OPTIONS, SOURCE.named("moved.cl"), RANGE, 3))
        .contains("scale: tuned with -D WASTE=0 (tuning " + tuning.id() + ")");
    assertThat(logOfScale(OPTIONS, SOURCE, RANGE, 9)).contains("not tuned");
    assertThat(logOfScale(OPTIONS, SOURCE, Range.of(32), 3)).contains("not tuned");
    assertThat(logOfScale(OPTIONS.withDefine("WASTE", "4"), SOURCE, RANGE, 3))
        .contains("not tuned");
    assertThat(logOfScale(OPTIONS.withTunings(false), SOURCE, RANGE, 3)).doesNotContain("tuned");
    assertThat(logOfScale(OPTIONS, edited, RANGE, 3)).doesNotContain("tuned");

    assertThat(gantry.tunings().remove(tuning.id())).isTrue();
    assertThat(logOfScale(OPTIONS, SOURCE, RANGE, 3)).doesNotContain("tuned");
  }

  @Test
  void vectorsAlsoServeOtherArgumentsUnlessTheUserGivesThem() {
    Tuning found = tuneScale(SOURCE);
    var open = new BuildKey(found.build().sources(), "cpu", found.build().machine(), Map.of());
    store(found, open, found.settings().withVectors(4, 0));
    BuildOptions defaults = BuildOptions.defaults();

    assertThat(logOfScale(defaults, SOURCE, RANGE, 3)).contains("with -D WASTE=0 --vector-width 4");
    assertThat(logOfScale(defaults, SOURCE, RANGE, 9)).contains("with --vector-width 4 (");
    assertThat(logOfScale(OPTIONS, SOURCE, RANGE, 3)).contains("not tuned");
  }

  @Test
  void aTuningOfAnotherDeviceIsNotUsed() {
    Tuning found = tuneScale(SOURCE);
    BuildKey build = found.build();
    store(
        found, new BuildKey(build.sources(), "cpu", "another", build.options()), found.settings());

    assertThat(logOfScale(OPTIONS, SOURCE, RANGE, 3)).doesNotContain("tuned");
  }

  @Test
  void anEditedHeaderMakesATuningStale(@TempDir Path folder) throws IOException {
    Path header = Files.writeString(folder.resolve("body.h"), SOURCE.content().text());
    Source source = Source.of(Files.writeString(folder.resolve("k.cl"), "#include \"body.h\""));
    Path copy = Files.createDirectory(folder.resolve("copy"));
    Files.writeString(copy.resolve("body.h"), SOURCE.content().text() + "// another");
    Source elsewhere = Source.of(Files.copy(folder.resolve("k.cl"), copy.resolve("k.cl")));
    tuneScale(source);

    assertThat(logOfScale(OPTIONS, source, RANGE, 3)).contains("tuned with");
    assertThat(logOfScale(OPTIONS, elsewhere, RANGE, 3)).doesNotContain("tuned");
    Files.writeString(header, SOURCE.content().text() + "// edited");
    assertThat(logOfScale(OPTIONS, source, RANGE, 3)).doesNotContain("tuned");
  }

  @Test
  void aSourceThatNeedsItsMacroGetsItFromTheTuning() {
    Source source = Source.openCl("enum { NEEDED = WASTE };\n" + SOURCE.content().text());
    tuner(cpu, source).kernel("scale").tryDefine("WASTE", "0").tune(RANGE, counting(cpu, 64), 3);

    assertThat(logOfScale(OPTIONS, source, RANGE, 3)).contains("tuned with -D WASTE=0");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> logOfScale(OPTIONS, source, RANGE, 9),
        "WASTE",
        "no tuning");
  }

  @Test
  void tunedCodeHasCacheEntriesOfItsOwn() {
    Source source = Source.openCl(SOURCE.content().text() + "// " + UUID.randomUUID());
    tuneScale(source);

    assertThat(cpu.build(OPTIONS.withDefine("WASTE", "0"), source).report().fromCache()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("dev.gantry.Devices#ids")
  void aLocalSizeThatChangesTheResultOrOverrunsAnArrayIsDropped(String id) {
    Devices.open(id);
    Device device = gantry.device(id);
    Buffer values = counting(device, 128);
    Buffer sums = device.allocate(ScalarType.INT, 4);

    tuner(device, SOURCE)
        .kernel("sum_groups")
        .tryLocal(64)
        .tryLocal(128)
        .tryLocal(48)
        .tune(Range.of(128).withLocal(32), values, sums);
    device.build(OPTIONS, SOURCE).kernel("sum_groups").run(Range.of(128), values, sums);

    assertThat(dropped("--local 64")).contains("element 0 of parameter 1 'sums'");
    assertThat(dropped("--local 128")).contains("part");
    assertThat(dropped("--local 48")).contains("divide");
    assertThat(sums.toIntArray()).containsExactly(496, 1520, 2544, 3568);
  }

  @Test
  void floatsMustBeEqualUnlessThereIsATolerance() {
    Tuner tuner = tuner(cpu, SOURCE).kernel("nudge").tryDefine("WASTE", "0");
    Buffer values = cpu.allocate(ScalarType.FLOAT, 64);

    assertThat(tuner.tune(RANGE, values).settings()).isEqualTo(Settings.DEFAULTS);
    assertThat(tuner.tolerance(new Tolerance(1e-3, 0)).tune(RANGE, values).describe())
        .isEqualTo("-D WASTE=0");
    assertThat(gantry.tunings().list()).hasSize(1);
  }

  @Test
  void refusesWhatItCannotCheck() {
    Buffer zeros = cpu.allocate(ScalarType.INT, 64);
    Source printing = Source.openCl("kernel void k(global int *a) { printf(\"%d\", a[0]++); }");
    String[] many = IntStream.range(0, 1001).mapToObj(String::valueOf).toArray(String[]::new);

    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> tuner(cpu, SOURCE).kernel("scale").tryDefine("WASTE", "2").tune(RANGE, zeros, 3),
        "real inputs");
    assertFails(ErrorCode.UNSUPPORTED, () -> tuner(cpu, printing).tune(RANGE, zeros), "printf");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () ->
            tuner(cpu, SOURCE)
                .kernel("scale")
                .tryDefine("X", many)
                .tune(RANGE, counting(cpu, 64), 3),
        "limit is 1000");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> tuner(cpu, SOURCE).tryVectorWidth(8), "is given");
    assertThat(gantry.tunings().list()).isEmpty();
  }

  @Test
  void anInterruptedSearchStoresNothing() {
    Tuner tuner =
        tuner(cpu, SOURCE).kernel("scale").onTrial(_ -> Thread.currentThread().interrupt());

    assertFails(ErrorCode.CANCELLED, () -> tuner.tune(RANGE, counting(cpu, 64), 3), "interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(gantry.tunings().list()).isEmpty();
  }

  @Test
  void theUsualLocalSizesDivideTheRangeAndFitTheDevice() {
    for (Size global : List.of(new Size(1000, 1, 1), new Size(96, 50, 1), new Size(1, 64, 64))) {
      assertThat(SearchSpace.usualLocals(global, cpu.properties()))
          .hasSizeBetween(3, 40)
          .allMatch(local -> local.divides(global) && local.volume() <= cpu.maxGroupSize());
    }
  }

  private Tuner tuner(Device device, Source source) {
    return gantry
        .tuner(device, OPTIONS, source)
        .onTrial(trial -> outcomes.put(trial.settings().describe(1), trial.outcome()));
  }

  private Tuning tuneScale(Source source) {
    return tuner(cpu, source)
        .kernel("scale")
        .tryDefine("WASTE", "0")
        .tune(RANGE, counting(cpu, 64), 3);
  }

  private String dropped(String settings) {
    assertThat(outcomes.get(settings)).isInstanceOf(Trial.Dropped.class);
    return ((Trial.Dropped) outcomes.get(settings)).reason();
  }

  /** Replaces a tuning, so that a test does not depend on which of two close candidates won. */
  private static void store(Tuning like, BuildKey build, Settings settings) {
    gantry.tunings().clear();
    gantry
        .tunings()
        .save(
            new Tuning(
                like.name(),
                build,
                like.headers(),
                like.launch(),
                settings,
                like.ignoresGroups(),
                like.before(),
                like.after()));
  }

  /** Runs the kernel, checks its result, and returns the build log. */
  private static String logOfScale(BuildOptions options, Source source, Range range, int factor) {
    int count = (int) range.global().x();
    Buffer data = counting(cpu, count);
    try (Program program = cpu.build(options, source)) {
      program.kernel("scale").run(range, data, factor);
      assertThat(data.toIntArray()).isEqualTo(tabulate(count, i -> i * factor));
      return String.join("\n", program.report().log());
    }
  }

  private static Buffer counting(Device device, int count) {
    return device.copyOf(tabulate(count, i -> i));
  }
}
