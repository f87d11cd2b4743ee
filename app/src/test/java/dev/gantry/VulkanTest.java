package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the Vulkan device. */
final class VulkanTest extends OnCpu {
  private final Device vulkan = Devices.open("vulkan");

  @Test
  void ciRunsEveryTestUnderTheValidationLayer() {
    Tools.require(
        "the validation layer, through GANTRY_VULKAN_VALIDATION=1,",
        "1".equals(System.getenv("GANTRY_VULKAN_VALIDATION")));
    assertThat(vulkan.info().available()).isTrue();
  }

  @Test
  void aRangeMayHaveMoreGroupsThanADispatchAndSmallerOnesAtItsEdge() {
    Kernel kernel =
        build(
            DEFAULTS.withStandard(BuildOptions.Standard.CL2_0),
            """
            kernel void k(global int *out) {
              out[get_global_linear_id()] = get_group_id(0) * 100 + get_local_size(0) * 10 + get_local_size(1)
                  + get_global_id(0) - get_local_id(0) - get_group_id(0) * get_enqueued_local_size(0) + get_num_groups(1);
            }
            """);
    int width = 140_001;
    Buffer out = vulkan.allocate(ScalarType.INT, 3L * width);
    kernel.run(Range.of(width, 3).withLocal(2, 2).withOffset(5000, 0), out);
    assertThat(
            Arrays.mismatch(
                out.toIntArray(),
                tabulate(
                    3 * width,
                    i ->
                        i % width / 2 * 100
                            + (i % width == width - 1 ? 10 : 20)
                            + (i / width == 2 ? 1 : 2)
                            + 5002)))
        .isEqualTo(-1);
  }

  @Test
  void argumentsMayBeLargerThanThePushConstants() {
    Kernel kernel =
        build(
            DEFAULTS,
            """
            typedef struct { int table[100]; } Table;
            kernel void k(long16 a, char b, Table c, global long *out, double d) {
              int i = get_global_id(0);
              out[i] = a.s0 + a.sf + b + c.table[49 * i] + d;
            }
            """);
    Buffer out = vulkan.allocate(ScalarType.LONG, 3);
    kernel.run(
        Range.of(3),
        LongStream.rangeClosed(1, 16).toArray(),
        (byte) -7,
        MemorySegment.ofArray(tabulate(100, i -> i)),
        out,
        1000.0);
    assertThat(out.toLongArray()).containsExactly(1010, 1059, 1108);
  }

  @Test
  void anAccessOutOfBoundsIsReportedAndNotPerformed() {
    Kernel kernel =
        build(DEFAULTS, "kernel void k(global int *v, int n) {\n v[get_global_id(0) * n] = 1;\n}");
    Buffer whole = vulkan.allocate(ScalarType.INT, 8);
    Launch outside = kernel.bind(Range.of(3), whole.slice(0, 4), 2);
    for (int time = 0; time < 2; time++) {
      assertFails(
          ErrorCode.OUT_OF_BOUNDS,
          outside::run,
          "write to parameter 0 'v'",
          "index 4 (length 4)",
          "work-item (2)",
          "line 2");
    }
    assertThat(whole.toIntArray()).containsExactly(1, 0, 1, 0, 0, 0, 0, 0);
    kernel.run(Range.of(2), whole, 7);
    assertThat(whole.toIntArray()).endsWith(1);
  }

  @Test
  void aTrapFailsTheLaunch() {
    Kernel kernel =
        build(DEFAULTS, "kernel void k() {\n if (get_global_id(1) == 7) __builtin_trap(); }");
    assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> kernel.run(Range.of(1, 5).withOffset(1L << 40, 3)),
        ":2",
        "(" + (1L << 40) + ", 7)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongLoopGivesTheRightResultOrAnError(boolean checked) {
    Kernel kernel =
        build(
            DEFAULTS.withBoundsChecks(checked),
            """
            kernel void k(global uint *v, int rows, int columns) {
              uint x = 1;
              for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) x = x * 31 + (j ^ i);
              *v = x;
            }
            """);
    Buffer out = vulkan.allocate(ScalarType.INT, 1);
    for (int[] size : new int[][] {{1, 60_000}, {1, 65_536}, {300, 300}, {2, 5}}) {
      int expected =
          IntStream.range(0, size[0] * size[1])
              .reduce(1, (x, at) -> x * 31 + (at % size[1] ^ at / size[1]));
      assertRightOrRefused(
          size[0] * size[1],
          () -> kernel.run(Range.of(1), out, size[0], size[1]),
          () -> assertThat(out.toIntArray()).containsExactly(expected));
    }
  }

  @Test
  void aShaderFromElsewhereTakesItsBindingsAndPushConstants(@TempDir Path folder)
      throws IOException {
    BuildOptions options = DEFAULTS.withDefine("OFFSET", "1");
    Source glsl = resource("vulkan/scale.comp");
    Path spirv =
        Files.write(
            folder.resolve("scale.spv"),
            compiler()
                .link(Target.VULKAN, ImageKind.SPIRV, options, glsl)
                .image()
                .content()
                .toArray());
    for (Source source : List.of(glsl, Source.of(spirv))) {
      Kernel kernel = vulkan.build(options, source).kernel();
      assertThat(compiler().inspect(source, options).image().kernels())
          .containsExactly(kernel.signature());
      assertThat(kernel.signature())
          .hasToString(
              "main(constant float* settings, global float* x, global float* result, int turns,"
                  + " float2 line)");
      Buffer gain = vulkan.copyOf(new float[] {2});
      Buffer x = vulkan.copyOf(new float[] {0, 1, 2, 3});
      Buffer result = vulkan.allocate(ScalarType.FLOAT, 4);
      for (int turns : new int[] {2, 100_000}) {
        assertRightOrRefused(
            turns,
            () -> kernel.run(Range.of(4), gain, x, result, turns, new float[] {3, 4}),
            () ->
                assertThat(result.toFloatArray())
                    .containsExactly(tabulateFloats(4, i -> 6 * (101 + turns * i) + 4)));
      }
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          () -> kernel.run(Range.of(4), gain, null, result, 1, new float[2]),
          "'x'",
          "null");
      assertFails(
          ErrorCode.UNSUPPORTED,
          () -> kernel.run(Range.of(4).withOffset(4), gain, x, result, 1, new float[2]),
          "offset");
    }
  }

  @Test
  void aShaderMayLeaveItsLocalSizeOpenAndTakeAddresses() {
    Kernel kernel =
        vulkan
            .build(
                shader(
                    """
                    #extension GL_EXT_buffer_reference : require
                    layout(local_size_x_id = 7, local_size_y = 2) in;
                    layout(buffer_reference) buffer Words { uint at[]; };
                    layout(push_constant) uniform Push { Words sizes; };
                    void main() { sizes.at[gl_GlobalInvocationID.x] = gl_WorkGroupSize.x; }
                    """))
            .kernel();
    Buffer sizes = vulkan.allocate(ScalarType.INT, 6);
    kernel.run(Range.of(6, 2).withLocal(3, 2), sizes);
    assertThat(sizes.toIntArray()).containsOnly(3);
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> kernel.run(Range.of(6, 2).withLocal(3, 1), sizes),
        "local size");
  }

  @Test
  void aBadShaderIsRefusedBeforeTheDriverSeesIt() {
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> vulkan.build(shader("void main() { unknown = 1; }")),
        "bad.comp:2",
        "unknown");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> vulkan.build(shader("#include \"absent.glsl\"")),
        "absent.glsl");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            vulkan.build(
                shader(
                    "layout(binding = 0, r32f) uniform image2D picture; void main() {"
                        + " imageStore(picture, ivec2(0), vec4(1)); }")),
        "picture");
    Bytes code =
        compiler().link(Target.VULKAN, ImageKind.SPIRV, DEFAULTS, saxpy()).image().content();
    for (int size : new int[] {4, 20, code.size() / 2, code.size() - 4, code.size() - 1}) {
      assertThatThrownBy(() -> vulkan.build(Source.of("cut.spv", code.slice(0, size))))
          .isInstanceOfSatisfying(
              GantryException.class, e -> assertThat(e.code().exitStatus()).isIn(2, 3))
          .hasMessageContaining("cut.spv");
    }
  }

  private Kernel build(BuildOptions options, String source) {
    return vulkan.build(options, Source.openCl(source)).kernel();
  }

  @Test
  void aShadersBuildHasTheTimeLimit() {
    BuildOptions hurried = DEFAULTS.withCache(false).withTimeLimit(Duration.ofNanos(1));
    Source slow = shader("void main() { int i = 1; " + "i = i * i + 1;".repeat(2000) + "}");

    assertFails(
        ErrorCode.BUILD_TIMED_OUT, () -> vulkan.build(hurried, slow), "shaderc", "bad.comp");
  }

  private static Source shader(String code) {
    return Source.of("bad.comp", Bytes.utf8("#version 450\n" + code + "\n"));
  }

  private static void assertRightOrRefused(int iterations, Runnable launch, Runnable check) {
    try {
      launch.run();
    } catch (GantryException e) {
      assertThat(e).hasMessageContaining("65,535");
      assertThat(iterations).isGreaterThan(65_000);
      return;
    }
    check.run();
  }
}
