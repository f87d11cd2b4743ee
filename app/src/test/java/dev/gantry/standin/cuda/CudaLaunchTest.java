package dev.gantry.standin.cuda;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.function.DoubleUnaryOperator;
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
        ErrorCode.OUT_OF_MEMORY,
        () -> kernel.run(Range.of(1), out, LocalMemory.of(3), LocalMemory.of(20_000), 0),
        "320016 bytes of local memory");
  }

  @Test
  void theGpusOwnMathsFunctionsAreAccurate() {
    float[] anyBits = tabulateFloats(3000, i -> Float.intBitsToFloat(i * 1_431_653));
    // The hardware's exp2 may add 2 ulp to exp, which the stand-in's does not. OpenCL allows 3, 3
    // and 16.
    assertWithin(1, "exponential", Math::exp, tabulateFloats(2000, i -> i * 0.1003 - 110));
    assertWithin(2, "logarithm", Math::log, anyBits);
    assertWithin(2, "logarithm", Math::log, tabulateFloats(3000, i -> 0.3 + i * 0.001));
    assertWithin(
        8, "error_function", CudaLaunchTest::erf, tabulateFloats(3000, i -> i * 0.003 - 4.5));
  }

  @Test
  void namesThatPtxDoesNotAllowStillWork() {
    Tools.require("ptxas");
    Source ptx =
        ptxOf(
            VERSION_2,
            Source.openCl(
                "global int zähler = 4; kernel void größe() { zähler++; } kernel void _() { zähler"
                    + " *= 2; }"));
    compiler().compile(Target.parse("sm_90"), ImageKind.CUBIN, DEFAULTS, ptx);
    Program program = cuda().build(ptx);
    program.kernel("größe").run(Range.of(1).withOffset(1));
    program.kernel("_").run(Range.of(1));
    assertThat(program.global("zähler").toIntArray()).containsExactly(10);
  }

  @Test
  void cudaCKeepsItsTemplatesWarpsNamespacesAndPackedVectors() {
    Source ptx =
        ptxOf(
            DEFAULTS.withInstance("total<int>"),
            Source.cuda(
                """
                namespace warps { __device__ int seen; }
                template <class T> __global__ void total(T *out, float3 *packed) {
                  T sum = threadIdx.x;
                  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
                  sum += 10000 * __popc(__ballot_sync(~0u, threadIdx.x > 40));
                  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum, atomicAdd(&warps::seen, (int)packed->z);
                }
                """));
    Buffer out = cuda().allocate(ScalarType.INT, 2);
    Program program = cuda().build(ptx);
    Buffer packed = cuda().copyOf(new float[] {0, 1, 2, 3, 4, 5, 6});
    for (int start = 1; start <= 3; start++) {
      program.kernel("total<int>").run(Range.grid(1).withBlock(64), out, packed.slice(start, 3));
    }
    assertThat(program.global("warps::seen").toIntArray()).containsExactly(2 * (3 + 4 + 5));
    assertThat(out.toIntArray()).containsExactly(496, 231_520);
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

  private void assertWithin(double ulps, String name, DoubleUnaryOperator exact, float[] inputs) {
    float[] special = {
      Float.NaN,
      Float.POSITIVE_INFINITY,
      Float.NEGATIVE_INFINITY,
      0,
      -0f,
      1,
      Float.MIN_VALUE,
      Float.MAX_VALUE,
      -3e38f
    };
    System.arraycopy(special, 0, inputs, 0, special.length);
    Buffer values = cuda().copyOf(inputs);
    kernel(name).run(Range.of(inputs.length), values);
    float[] results = values.toFloatArray();
    for (int i = 0; i < inputs.length; i++) {
      double expected = exact.applyAsDouble(inputs[i]);
      if (Float.compare(results[i], (float) expected) != 0) {
        assertThat(Math.abs(results[i] - expected) / Math.ulp((float) expected))
            .as("%s(%s)", name, inputs[i])
            .isLessThan(ulps);
      }
    }
  }

  private static double erf(double x) {
    double sum = 0;
    double term = x;
    for (int n = 1; n < 200; n++) {
      sum += term;
      term *= 2 * x * x / (2 * n + 1);
    }
    return Math.copySign(Math.abs(x) > 5 ? 1 : 2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum, x);
  }

  private Kernel kernel(String name) {
    return cuda().build(ptxOf(VERSION_2, RANGES)).kernel(name);
  }
}
