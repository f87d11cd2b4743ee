package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CudaTest extends OnCpu {
  private static final Source LANGUAGE = resource("cuda/language.cu");

  static String assembly(BuildOptions options, Source source, String name) {
    Target target = Target.parse(name);
    ImageKind kind = target.family() == Target.Family.NVPTX ? ImageKind.PTX : ImageKind.ASSEMBLY;
    return compiler().compile(target, kind, options, source).content().text();
  }

  @Test
  void kernelsHaveTheNamesAndParametersOfTheSource() {
    assertThat(cpu().build(LANGUAGE).kernels())
        .map(Kernel::toString)
        .contains(
            "saxpy(float a, global float* x, global float* y, int n)",
            "positions(global uint* out)",
            "physics::step(global struct physics::Body* bodies, global float3* forces, float3 wind,"
                + " uchar windy)",
            "fill(int*)(global int* out)",
            "fill(float*, const short&)(global float* out, global short* x)",
            "reverse<float, 2>(global float* data, int n, local char* bytes)",
            "report(long n)");
  }

  @OnEveryLoweredDevice
  void threadsKnowTheirPlaces(String id) {
    Device device = Devices.open(id);
    Program program = device.build(LANGUAGE);
    Buffer y = device.allocate(ScalarType.FLOAT, 1000);
    program
        .kernel("saxpy")
        .run(Range.grid(3).withBlock(64), 2f, device.copyOf(tabulateFloats(1000, i -> i)), y, 1000);
    assertThat(y.toFloatArray()).isEqualTo(tabulateFloats(1000, i -> 2 * i));
    Buffer out = device.allocate(ScalarType.UINT, 72);
    program.kernel("positions").run(Range.grid(3, 2).withBlock(4, 3), out);
    assertThat(out.toIntArray())
        .isEqualTo(tabulate(72, i -> i / 36 * 1000 + i % 12 / 4 * 100 + i / 12 % 3 * 10 + i % 4));
  }

  @OnEveryLoweredDevice
  void classesLambdasAndPackedVectorsWork(String id) {
    Device device = Devices.open(id);
    Buffer bodies = device.copyOf(new float[] {0, 0, 0, 2, 1, 1, 1, 4});
    Buffer forces = device.copyOf(new float[] {1, 2, 3, 4, 5, 6});
    device
        .build(LANGUAGE)
        .kernel("step")
        .run(Range.grid(1).withBlock(2), bodies, forces, new float[] {1, 1, 2}, 1);
    assertThat(forces.toFloatArray()).containsExactly(2, 0, 5, 5, 0, 8);
    assertThat(bodies.toFloatArray()).containsExactly(1, 0, 2.5f, 2, 2.25f, 1, 3, 4);
  }

  @OnEveryLoweredDevice
  void aTemplateIsInstantiatedOnRequestAndMayReturnBeforeABarrier(String id) {
    Device device = Devices.open(id);
    Program program =
        device.build(
            DEFAULTS.withInstance("reverse<int>"),
            LANGUAGE,
            Source.cuda("__global__ void other() {}"));
    Buffer data = device.copyOf(tabulate(50, i -> i));
    program
        .kernel("reverse<int>")
        .run(Range.grid(1).withBlock(64), data, 50, SharedMemory.ofBytes(200));
    assertThat(data.toIntArray()).isEqualTo(tabulate(50, i -> 49 - i));
    assertThat(program.kernel("reverse<float,2>").name()).isEqualTo("reverse<float, 2>");
  }

  @OnEveryLoweredDevice
  void atomicsCountEveryThread(String id) {
    Device device = Devices.open(id);
    Buffer ints = device.allocate(ScalarType.INT, 9);
    Buffer floats = device.allocate(ScalarType.FLOAT, 2);
    Buffer doubles = device.allocate(ScalarType.DOUBLE, 1);
    device
        .build(LANGUAGE)
        .kernel("atomics")
        .run(Range.grid(3).withBlock(41), ints, floats, doubles);
    assertThat(ints.toIntArray()).containsExactly(246, -123, 40, -40, 255, 3, 7, 5, 1);
    assertThat(floats.toFloatArray()).containsExactly(61.5f, 3);
    assertThat(doubles.toDoubleArray()).containsExactly(30.75);
  }

  @OnEveryLoweredDevice
  void mathsFunctionsAndIntrinsicsHaveCudasMeaning(String id) {
    Device device = Devices.open(id);
    Program program = device.build(LANGUAGE);
    double[] expected = {
      3,
      0.25,
      Math.sqrt(2),
      1,
      Math.exp(0.5),
      Math.sqrt(2),
      Math.sin(0.5),
      Math.cos(0.5),
      0.5,
      3,
      0.75,
      5,
      0.3,
      -1.5,
      9,
      -2,
      1,
      2.5,
      9,
      0.5,
      100.5,
      Math.exp(0.5),
      0.60009765625,
      3.140625
    };
    Buffer reals = device.allocate(ScalarType.DOUBLE, expected.length);
    program.kernel("maths").run(Range.of(1), reals, 0.5f, 9);
    assertThat(reals.toDoubleArray()).containsExactly(expected, within(2e-6));

    int x = 0x12345678;
    Buffer bits = device.allocate(ScalarType.INT, 18);
    program.kernel("bits").run(Range.of(1), bits, x);
    assertThat(bits.toIntArray())
        .containsExactly(
            13,
            3,
            4,
            0,
            Integer.reverse(x),
            (int) (((long) x * x) >> 32),
            -2 * 0x345678,
            0xaa78dd56,
            0x11,
            1 + 0x12 + 0x34 + 0x56 + 0x78,
            0x3f800000,
            2,
            -1,
            Integer.MAX_VALUE,
            Integer.MIN_VALUE,
            0,
            -1,
            -1);
  }

  @OnEveryLoweredDevice
  void theHostWritesConstantsAndReadsVariables(String id) {
    Device device = Devices.open(id);
    Program program = device.build(LANGUAGE);
    Buffer out = device.allocate(ScalarType.INT, 3);
    program.global("weights").write(0, MemorySegment.ofArray(new int[] {7}));
    program.kernel("weigh").run(Range.grid(1).withBlock(3), out);
    assertThat(out.toIntArray()).containsExactly(7, -2, 3);
    assertThat(program.global("counters::calls").toIntArray()).containsExactly(3);
  }

  @OnEveryLoweredDevice
  void virtualFunctionsAndFunctionPointersAreCalled(String id) {
    Device device = Devices.open(id);
    Buffer out = device.allocate(ScalarType.INT, 4);
    device.build(LANGUAGE).kernel("indirect").run(Range.grid(1).withBlock(4), out);
    assertThat(out.toIntArray()).containsExactly(20, 1, 2, 3);
  }

  @Test
  void whatTheDialectLacksIsRefusedByName() {
    Map.of(
            "no new",
            "__global__ void k(int **p) { *p = new int; }",
            "textures",
            "__global__ void k(cudaTextureObject_t image) {}",
            "inline PTX",
            "__global__ void k(float *x) { asm(\"\" : \"=f\"(*x)); }")
        .forEach(
            (feature, code) ->
                assertFails(
                    ErrorCode.UNSUPPORTED,
                    () -> cpu().build(Source.cuda(code)),
                    feature,
                    "source.cu:1"));
  }

  @Test
  void aHeaderWithHostCodeIsWatchedForChanges(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("größe.cu"),
            "\uFEFF#include \"own.h\"\r\n__global__ void k(int *out) {\r\n*out = kValue; }");
    for (int value : List.of(1, 22)) {
      Files.writeString(
          folder.resolve("own.h"),
          "#include <vector>\r\nconst int kValue = " + value + ";\r\nstd::vector<int> load();\r\n");
      Buffer out = ints(1);
      cpu().build(Source.of(file)).kernel().run(Range.of(1), out);
      assertThat(out.toIntArray()).containsExactly(value);
    }
  }

  @OnEveryLoweredDevice
  void kernelsPrint(String id) {
    Program program = Devices.open(id).build(LANGUAGE);
    var printed = new StringBuilder();
    program.printTo(printed::append);
    program.kernel("report").run(Range.grid(1).withBlock(2), 1L << 40);
    assertThat(printed).hasToString("0: 1099511627776 0.5 ok\n1: 1099511627776 0.5 ok\n");
  }

  @Test
  void faultsNameTheirCause() {
    Program program = cpu().build(LANGUAGE);
    assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> program.kernel("report").run(Range.of(1), 13L),
        "the assertion 'n != 13' failed");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () ->
            program
                .kernel("reverse")
                .run(Range.grid(1).withBlock(8), floats(8), 8, SharedMemory.ofBytes(16)),
        "'bytes'",
        "language.cu:");
    Kernel arrays =
        cpu()
            .build(
                Source.cuda(
                    """
                    __global__ void arrays(int *out, int i, int j) {
                      __shared__ int tile[4];
                      int own[2] = {};
                      tile[i] = own[j];
                      *out = tile[0];
                    }
                    """))
            .kernel();
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> arrays.run(Range.of(1), ints(1), 4, 0),
        "'tile'",
        "source.cu:4");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> arrays.run(Range.of(1), ints(1), 0, 2),
        "'own'",
        "source.cu:4");
  }

  @Test
  void hostCodeIsLeftOutAndItsLaunchesInstantiateKernels() {
    Program program = cpu().build(resource("cuda/program.cu"));
    assertThat(program.kernels())
        .map(Kernel::name)
        .containsExactlyInAnyOrder("deduced<short>", "named<7>");
    Buffer data = cpu().allocate(ScalarType.SHORT, 2);
    program.kernel("deduced").run(Range.grid(1).withBlock(2), data);
    assertThat(data.toShortArray()).containsExactly(3, 4);
  }

  @Test
  void anErrorInDeviceCodeIsReportedWithoutThoseOfHostCode() {
    Source source =
        Source.cuda(
                """
                #include <iostream>
                struct Pair { int first; std::string second; };
                __global__ void kernel(Pair *pairs) { pairs->first = 1; }
                int main() { std::cout << 1; }
                """)
            .named("größe \"1\".cu");
    assertThatThrownBy(() -> cpu().build(source))
        .hasMessageContainingAll("größe \"1\".cu:3:", "unknown type name 'Pair'", "'string'")
        .hasMessageNotContaining("cout");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> cpu().build(Source.cuda("void helper() { oops; }\n__global__ void k() {}")),
        "oops");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> cpu().build(Source.cuda("#include \"gone.h\"\nint main() {}")),
        "gone.h");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> DEFAULTS.withInstance("k<1>; int x = k<2>"),
        "not a template");
  }

  @Test
  void hipIsTheSameDialect() {
    Program program =
        cpu()
            .build(
                Source.of(
                    "scale.HIP",
                    Bytes.utf8(
                        """
                        #include <hip/hip_runtime.h>
                        template <int N> __global__ void scale(float2 *v) { v[hipThreadIdx_x] = N * v[hipThreadIdx_x] + make_float2(1, 0); }
                        int main() {
                          float2 *v;
                          hipMalloc(&v, 8);
                          hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<3>), dim3(1), dim3(1), 0, 0, v);
                        }
                        """)));
    Buffer v = cpu().copyOf(new float[] {1, 2});
    program.kernel("scale<3>").run(Range.of(1), v);
    assertThat(v.toFloatArray()).containsExactly(4, 6);
  }

  @Test
  void aKernelThatOnlyComputesItsGlobalIdDoesNotObserveItsBlocks() {
    Program program = cpu().build(LANGUAGE);
    assertThat(program.kernel("saxpy").signature().observesGroups()).isFalse();
    assertThat(program.kernel("positions").signature().observesGroups()).isTrue();
  }

  @Test
  void launchBoundsReachThePtx() {
    Source source =
        Source.cuda("template <int N> __global__ __launch_bounds__(2 * N, 3) void bounded() {}");
    assertThat(assembly(DEFAULTS.withInstance("bounded<48>"), source, "sm_90"))
        .contains(".maxntid 96", ".minnctapersm 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_90", "gfx942"})
  void gpuCodeKeepsTheSourcesNames(String name) {
    Target target = Target.parse(name);
    if (target.family() == Target.Family.NVPTX) {
      Tools.require("ptxas");
    }
    Source code = compiler().link(target, target.finishedKind(), DEFAULTS, LANGUAGE).toSource();
    assertThat(compiler().inspect(code).image().kernels())
        .map(KernelSignature::name)
        .containsExactlyInAnyOrderElementsOf(
            cpu().build(LANGUAGE).kernels().stream().map(Kernel::name).toList());
  }
}
