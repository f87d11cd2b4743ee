package dev.gantry.standin.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gantry.Buffer;
import dev.gantry.Kernel;
import dev.gantry.LocalMemory;
import dev.gantry.Program;
import dev.gantry.Tools;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.standin.SuiteResults;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Gantry's own PTX gives the CPU's results, for every kind of range. */
final class CudaLaunchTest extends OnStandInCuda {
  private static final BuildOptions VERSION_2 = DEFAULTS.withStandard(BuildOptions.Standard.CL2_0);
  private static final Source RANGES = resource("standin/cuda/ranges.cl");

  @Test
  void theCommonKernelsGiveTheCpusResults() {
    SuiteResults.assertSameAsOnTheCpu(cuda().build(ptxOf(DEFAULTS, suite())));
  }

  @Test
  void workItemsSeeOneRangeHoweverItIsLaunched() {
    driver.device.maxGrid = new Size(3, 2, 2);
    Kernel onCpu = cpu().build(VERSION_2.withVectorWidth(1), RANGES).kernel("describe");
    Kernel onCuda = kernel("describe");
    for (Range range :
        List.of(
            Range.of(4, 4, 2).withLocal(2, 2, 1),
            Range.of(4, 1).withLocal(2, 1),
            Range.of(6).withLocal(2).withOffset(1L << 40),
            Range.of(15, 7, 5).withLocal(2, 2, 2).withOffset(1, 2, 3))) {
      Buffer expected = cpu().allocate(ScalarType.LONG, 25 * range.global().volume());
      Buffer actual = cuda().allocate(ScalarType.LONG, 25 * range.global().volume());
      onCpu.run(range, expected);
      onCuda.run(range, actual);
      assertThat(actual.toLongArray()).as("%s", range).isEqualTo(expected.toLongArray());
    }
    assertThat(driver.modules.launches)
        .startsWith("describe 2,2,2 x 2,2", "__gantry_part_describe 2 x 2");
  }

  @Test
  void aPrimeSizeRunsInFullGroups() {
    Kernel count = kernel("count");
    for (Range range : List.of(Range.of(1024), Range.of(1009), Range.of(101, 11))) {
      int size = (int) range.global().volume();
      Buffer out = cuda().allocate(ScalarType.INT, size + 1);
      count.run(range, out);
      assertThat(out.toIntArray()).isEqualTo(tabulate(size + 1, i -> i < size ? 1 : 0));
    }
    assertThat(driver.modules.launches)
        .containsExactly(
            "count 4 x 256",
            "__gantry_part_count 4 x 256",
            "__gantry_part_count 2,2 x 64,4",
            "__gantry_part_count 2 x 64,3");
  }

  @Test
  void localMemoryIsAlignedAndGoesUpToTheDevicesLimit() {
    Kernel kernel = kernel("two_pools");
    Buffer out = cuda().allocate(ScalarType.INT, 1);
    kernel.run(Range.of(1), out, LocalMemory.of(3), LocalMemory.of(10_000), 9999);
    assertThat(out.toIntArray()).containsExactly(37);
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> kernel.run(Range.of(1), out, LocalMemory.of(3), LocalMemory.of(20_000), 0),
        "320016 bytes of local memory");
  }

  @Test
  void expIsRightOverItsWholeRange() {
    float[] inputs = tabulateFloats(2000, i -> i * 0.1003 - 110);
    System.arraycopy(
        new float[] {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, 0, 3e38f, -3e38f},
        0,
        inputs,
        0,
        6);
    Buffer values = cuda().copyOf(inputs);
    kernel("exponential").run(Range.of(inputs.length), values);
    float[] results = values.toFloatArray();
    for (int i = 0; i < inputs.length; i++) {
      float expected = (float) Math.exp(inputs[i]);
      assertThat(results[i])
          .as("exp(%s)", inputs[i])
          .isCloseTo(expected, within(Float.isFinite(expected) ? 2 * Math.ulp(expected) : 0));
    }
  }

  @Test
  void ptxWithOnlyPlainEntryPointsRunsWhatItCanAndRefusesTheRest() {
    Program program = cuda().build(resource("standin/cuda/plain-entries.ptx"));
    Buffer x = cuda().copyOf(tabulateFloats(7, i -> i));
    Buffer y = cuda().allocate(ScalarType.FLOAT, 7);
    program.kernel("saxpy").run(Range.of(7), 2f, x, y, 7);
    program.kernel("reduce_sum").run(Range.of(4).withLocal(4), x, y, LocalMemory.of(4));
    assertThat(y.toFloatArray()).containsExactly(6, 2, 4, 6, 8, 10, 12);
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> program.kernel("saxpy").run(Range.of(4).withOffset(1), 2f, x, y, 7),
        "a global offset");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> program.kernel("saxpy").run(Range.of(1, 70_000).withLocal(1, 1), 2f, x, y, 7),
        "more work-groups");
  }

  @Test
  void restrictReadsThroughTheReadOnlyCacheAndKeepsBarriers() {
    Source ptx =
        ptxOf(
            DEFAULTS,
            Source.openCl(
                """
                kernel void k(global const int *restrict in, global int *restrict out) {
                  int id = get_local_id(0);
                  out[0] = in[id];
                  barrier(CLK_GLOBAL_MEM_FENCE);
                  out[id + 1] = out[0];
                }
                """));
    assertThat(ptx.content().text()).contains("ld.global.nc");
    Buffer out = cuda().allocate(ScalarType.INT, 3);
    cuda().build(ptx).kernel().run(Range.of(2).withLocal(2), cuda().copyOf(new int[] {5, 6}), out);
    assertThat(out.toIntArray()).containsExactly(6, 6, 6);
  }

  @Test
  void onlyFastMathMakesDivisionAndSineApproximate() {
    Source source = Source.openCl("kernel void k(global float *v) { v[0] = sin(v[1]) / v[2]; }");
    assertThat(ptxOf(DEFAULTS, source).content().text())
        .contains("div.rn")
        .doesNotContain("approx");
    assertThat(ptxOf(DEFAULTS.withFastMath(true), source).content().text())
        .contains("div.approx", "sin.approx");
  }

  @Test
  void ptxasTakesEveryEntryPoint() {
    Tools.require("ptxas");
    for (Source source : List.of(ptxOf(VERSION_2, RANGES), ptxOf(DEFAULTS, suite()))) {
      assertThat(
              compiler()
                  .compile(Target.parse("sm_90"), ImageKind.CUBIN, DEFAULTS, source)
                  .content()
                  .latin1())
          .contains("__gantry_part_");
    }
  }

  private Kernel kernel(String name) {
    return cuda().build(ptxOf(VERSION_2, RANGES)).kernel(name);
  }
}
