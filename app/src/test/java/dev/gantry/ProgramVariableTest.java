package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Variables at program scope, which kernels and the host share. */
final class ProgramVariableTest extends OnCpu {
  private static final Source VARIABLES = resource("variables.cl");
  private static final BuildOptions CL2 = DEFAULTS.withStandard(BuildOptions.Standard.CL2_0);

  @OnEveryLoweredDevice
  void kernelsAndTheHostShareThemAcrossLaunches(String id) {
    Device device = Devices.open(id);
    Program program = device.build(CL2, VARIABLES);
    Buffer out = device.allocate(ScalarType.INT, 1);
    program.kernel("count").run(Range.of(2));
    program.kernel("count").run(Range.of(100, 3));
    program.kernel("take").run(Range.of(1), out);
    program.kernel("take").run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(2343);
    assertThat(program.global("counter").toIntArray()).containsExactly(344);
    assertThat(program.global("spare").toLongArray()).containsExactly(-7);
    assertThat(device.build(CL2, VARIABLES).global("counter").toIntArray()).containsExactly(40);

    Buffer sum = device.allocate(ScalarType.FLOAT, 1);
    program.kernel("look").run(Range.of(1), sum, 1);
    assertThat(sum.toFloatArray()).containsExactly(2.5f + 'x' + 0.25f - 3);
    try (Buffer table = program.global("table")) {
      table.fill(10f);
    }
    program.kernel("look").run(Range.of(1), sum, 99);
    assertThat(sum.toFloatArray()).containsExactly(10f + 'x' + 0.25f - 3);
  }

  @OnEveryLoweredDevice
  void theyMayPointToEachOtherAndToConstants(String id) {
    Device device = Devices.open(id);
    Program program =
        device.build(
            CL2,
            Source.openCl(
                """
                global int a[3] = {1, 2, 3}, b = 20;
                global int *global chosen = &a[2];
                constant char *global word = "AB";
                kernel void choose(void) { chosen = &b; word = "CD"; }
                kernel void read(global int *out) { out[0] = *chosen + word[1]; }
                """));
    Buffer out = device.allocate(ScalarType.INT, 1);
    program.kernel("read").run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(3 + 'B');
    program.kernel("choose").run(Range.of(1));
    program.kernel("read").run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(20 + 'D');
  }

  @Test
  void anAccessOutsideOneNamesIt() {
    Kernel look = cpu().build(CL2, VARIABLES).kernel("look");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS, () -> look.run(Range.of(1), floats(1), 100), "variable 'table'");
  }

  @Test
  void aViewClosesWithItsProgram() {
    Program program = cpu().build(CL2, VARIABLES);
    Buffer counter = program.global("counter");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> program.global("absent"), "no variable 'absent'");
    program.close();
    assertFails(ErrorCode.CLOSED, counter::toIntArray);
  }

  @Test
  void aBundleKeepsTheirFirstValues() {
    Program program =
        cpu().build(compiler().bundle(List.of(Target.HOST), CL2, VARIABLES).toSource());
    Buffer out = ints(1);
    program.kernel("take").run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(1040);
  }

  @Test
  void aCallerInCSharesThemWithTheKernels(@TempDir Path folder) throws IOException {
    Artifact object = compiler().compile(Target.HOST, ImageKind.OBJECT, CL2, VARIABLES);
    object.writeTo(folder.resolve("kernels.o"));
    Files.writeString(folder.resolve("kernels.h"), object.cHeader());
    Files.writeString(
        folder.resolve("main.c"),
        """
        #include <stdio.h>
        #include "kernels.h"
        int main(void) {
          gantry_range range = {1, {1}};
          int out;
          counter = 5;
          count(&range);
          take(&range, &out, sizeof out);
          printf("%d %d", out, counter);
        }
        """);
    Path program = folder.resolve("main");
    Tools.run("gcc", folder.resolve("main.c"), folder.resolve("kernels.o"), "-o", program);
    assertThat(Tools.run(program)).isEqualTo("1006 7");
  }

  @OnEveryDevice
  void theHostWritesTheConstantsOfCudaC(String id) {
    assumeTrue(!id.equals("opencl"), "it takes no CUDA C");
    Device device = Devices.open(id);
    Program program = device.build(resource("variables.cu"));
    program.global("weights").write(0, MemorySegment.ofArray(new int[] {10, 20, 30}));
    program.kernel("weigh").run(Range.of(4).withLocal(4));
    assertThat(program.global("total").toIntArray()).containsExactly(1 + 10 + 20 + 30 + 4);
  }

  @OnEveryLoweredDevice
  void oneMayBeReachedByNameAndThroughAPointerAtOnce(String id) {
    Device device = Devices.open(id);
    Buffer out = device.allocate(ScalarType.INT, 1);
    device
        .build(
            CL2,
            Source.openCl(
                """
                global int value;
                global int *global alias = &value;
                kernel void both(global int *out) { value = 1; *alias += 2; out[0] = value; }
                """))
        .kernel()
        .run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(3);
  }
}
