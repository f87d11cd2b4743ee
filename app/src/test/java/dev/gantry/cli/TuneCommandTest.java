package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Program;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneCommandTest {
  private static final Path SOURCE = Path.of("src/test/resources/dev/gantry/tuning.cl");
  private static final String LAUNCH =
      " %s --kernel scale --global 4 --arg data=1,2,3,4 --arg factor=3 --print data";

  @BeforeEach
  void useAnEmptyFolder(@TempDir Path folder) {
    System.setProperty("gantry.tunings.dir", folder.toString());
  }

  @AfterEach
  void restore() {
    System.clearProperty("gantry.tunings.dir");
  }

  @Test
  void laterRunsUseTheWinnerUntilItIsRemoved() {
    Invocation tune =
        Invocation.of("tune" + LAUNCH + " --try WASTE=2,0 --try-vector-width 4", SOURCE);
    String id = tune.out().substring(0, 12);

    assertThat(tune.status()).as(tune.err()).isZero();
    assertThat(tune.out()).contains("on cpu, --global 4: -D WASTE=0").endsWith("3 6 9 12");
    assertThat(tune.err())
        .contains(
            "[1/4] the defaults: ",
            "[2/4] -D WASTE=2: dropped",
            "[4/4] -D WASTE=0 --vector-width 4");
    Invocation run = Invocation.of("run" + LAUNCH + " -v", SOURCE);
    assertThat(run.out()).isEqualTo("3 6 9 12");
    assertThat(run.err()).contains("tuned with -D WASTE=0", id);
    assertThat(Invocation.of("run" + LAUNCH + " -v --no-tuning", SOURCE).err()).doesNotContain(id);
    assertThat(Invocation.of("tunings --json").out()).contains(id, "{\"WASTE\": \"0\"}");

    try (Gantry gantry = Gantry.open()) {
      Device cpu = gantry.device("cpu");
      Program program = cpu.build(Source.of(SOURCE));
      program.kernel("scale").run(Range.of(4), cpu.copyOf(new int[4]), 3);
      assertThat(program.report().log()).anyMatch(line -> line.contains("-D WASTE=0"));
    }

    Invocation.of("tunings remove " + id).assertPrinted("");
    Invocation.of("tunings list --json").assertPrinted("[]");
  }

  @Test
  void wrongUsageIsRefused() {
    Invocation.of("tune" + LAUNCH + " --try WASTE", SOURCE).assertFailed(2, "NAME=A,B");
    Invocation.of("tune" + LAUNCH + " --try WASTE=0 -D WASTE=4", SOURCE)
        .assertFailed(2, "is given");
    Invocation.of("tune" + LAUNCH + " --tolerance -1", SOURCE).assertFailed(2, "tolerance");
    Invocation.of("tune" + LAUNCH + " --device none", SOURCE).assertFailed(4, "not available");
    Invocation.of("tunings remove 123").assertFailed(2, "no tuning 123");
    Invocation.of("tunings remove").assertFailed(2, "remove ID");
  }
}
