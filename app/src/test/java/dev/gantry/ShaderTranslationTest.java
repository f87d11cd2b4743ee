package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.cli.Invocation;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels keep their meaning as shaders. */
final class ShaderTranslationTest extends OnCpu {
  private static final int ITEMS = 64;
  private static final int RESULTS = 32;
  private static final BuildOptions OPENCL_2 = DEFAULTS.withStandard(BuildOptions.Standard.CL2_0);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "integers",
        "reals",
        "fused",
        "vectors",
        "views",
        "pointers",
        "atomics",
        "control"
      })
  void vulkanGivesTheBitsThatTheCpuGives(String kernel) {
    assertSameAsCpu(kernel, OPENCL_2, translation());
  }

  @ParameterizedTest
  @ValueSource(strings = {"views", "pointers", "control"})
  void soDoesCodeThatIsNeitherOptimisedNorChecked(String kernel) {
    assertSameAsCpu(kernel, OPENCL_2.withOptimization(0).withBoundsChecks(false), translation());
  }

  @Test
  void aWholeProgramIsOneValidModuleThatRuns(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("all.spv");
    Files.write(
        file,
        compiler()
            .link(Target.VULKAN, ImageKind.SPIRV, OPENCL_2, translation())
            .image()
            .content()
            .toArray());
    Tools.run("spirv-val", "--target-env", "vulkan1.2", file);
    assertSameAsCpu("fused", DEFAULTS, Source.of(file));
    assertSameAsCpu("views", DEFAULTS, Source.of(file));
  }

  @Test
  void theCommandLineWritesGlsl(@TempDir Path folder) {
    Path glsl = folder.resolve("saxpy.glsl");
    Invocation.of("compile ../examples/saxpy.cl --target vulkan -o %s", glsl).assertPrinted("");
    assertThat(glsl).content().startsWith("#version 460").contains("// saxpy", "void main()");
  }

  @Test
  void whatAShaderCannotDoIsRefusedWithItsLine() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            compiler()
                .link(
                    Target.METAL,
                    ImageKind.SPIRV,
                    DEFAULTS,
                    Source.openCl(
                            "kernel void k(global float *v) {\n v[1] = 2;\n *v = *v * 0.1;\n}")
                        .named("k.cl")),
        "k.cl:3",
        "double");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            compiler()
                .link(
                    Target.VULKAN,
                    ImageKind.GLSL,
                    DEFAULTS,
                    Source.openCl(
"""
kernel void k(global int *v) {
  int big[1 << 20]; big[*v] = 1; *v = big[v[1]];
}
""")
                        .named("k.cl")),
        "k.cl:2",
        "private memory");
  }

  private static Source translation() {
    return resource("vulkan/translation.cl");
  }

  private static void assertSameAsCpu(String kernel, BuildOptions options, Source forVulkan) {
    long[] expected = run(cpu(), kernel, OPENCL_2, translation());
    long[] actual = run(Devices.open("vulkan"), kernel, options, forVulkan);
    assertThat(IntStream.range(0, expected.length).filter(i -> actual[i] != expected[i]).limit(10))
        .map(
            i ->
                "item %d, result %d: %x for %x"
                    .formatted(i / RESULTS, i % RESULTS, actual[i], expected[i]))
        .isEmpty();
  }

  private static long[] run(Device device, String kernel, BuildOptions options, Source source) {
    try (Program program = device.build(options, source);
        Buffer in = device.copyOf(new SplittableRandom(1).longs(8 * ITEMS).toArray());
        Buffer out = device.allocate(ScalarType.LONG, RESULTS * ITEMS)) {
      program.kernel(kernel).run(Range.of(ITEMS).withLocal(16), in, out, LocalMemory.of(16));
      return out.toLongArray();
    }
  }
}
