package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.TargetInfo;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code is generated for machines that are not here. */
final class TargetsTest extends OnCpu {
  private static final String EVERYDAY =
      """
      kernel void k(global float4 *f, global double *d, global int *n, local float *shared) {
        size_t i = get_global_id(0);
        float x = f[i].x;
        double y = d[i];
        shared[get_local_id(0)] = sin(x) + pow(x, f[i].y) + erf(x) + atan2(x, 2.0f) + fmod(x, 3.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
        f[i] = normalize(f[i]) * shared[0] + smoothstep(0.0f, 1.0f, cross(f[i], f[0]));
        f[1] = ldexp(fmin(mix(f[2], f[3], x), x), n[0]) + step(x, clamp(f[4], x, 9.0f)) + convert_float4(max(vload4(0, n), 3));
        d[i] = exp(y) + log(y) + cos(y) + cbrt(y) + tanh(y) + hypot(y, 2.0) + rsqrt(y);
        atomic_add(n, convert_int_sat_rte(x) + clz(n[1]) + mul_hi(n[2], n[3]) + add_sat(n[4], 9));
      }
      """;

  @ParameterizedTest
  @CsvSource({
    "sm_75,ptx",
    "sm_90,ptx",
    "gfx90a,hsaco",
    "gfx942,hsaco",
    "gfx1100,hsaco",
    "aarch64-linux-gnu,obj",
    "riscv64-linux-gnu,obj",
    "hexagon,obj",
    "wasm32,obj"
  })
  void theCommonKernelsAndTheBuiltinsNeedNoVendorLibrary(String target, String kind) {
    Image image =
        compiler()
            .link(
                Target.parse(target),
                kindOf(kind),
                DEFAULTS,
                suite(),
                Source.openCl(EVERYDAY).named("more.cl"))
            .image();
    assertThat(image.kernels()).hasSize(13);
    assertThat(image.imports()).isEmpty();
  }

  @Test
  void spirvValidates(@TempDir Path folder) {
    Path file = folder.resolve("k.spv");
    for (Source source : List.of(suite(), Source.openCl(EVERYDAY))) {
      compiler().link(Target.parse("spirv64"), ImageKind.SPIRV, DEFAULTS, source).writeTo(file);
      assertThat(Tools.run("spirv-val", "--target-env", "opencl1.2", file)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"sm_90,fma.rn.f32", "gfx942,s_endpgm", "aarch64-linux-gnu,fmla"})
  void loweredIrCanBeCompiledFurther(String name, String instruction) {
    Target target = Target.parse(name);
    for (ImageKind kind : List.of(kindOf("ll"), kindOf("bc"))) {
      Source lowered = compiler().compile(target, kind, DEFAULTS, saxpy()).toSource();
      Artifact code =
          compiler()
              .compile(
                  target,
                  target.family() == Target.Family.NVPTX ? ImageKind.PTX : ImageKind.ASSEMBLY,
                  DEFAULTS,
                  lowered);
      assertThat(code.content().text()).contains(instruction, "saxpy");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ll", "bc", "obj", "so"})
  void whatIsBuiltForTheHostRunsOnTheCpu(String kind) {
    assertRunsSaxpy(compiler().compile(Target.HOST, kindOf(kind), DEFAULTS, saxpy()).toSource());
  }

  @Test
  void irThatWasWrittenForATargetKeepsItsIntrinsics() {
    Source nvptx =
        Source.llvmIr(
            """
        target triple = "nvptx64-nvidia-cuda"
        declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
        define ptx_kernel void @lanes(ptr addrspace(1) %out) {
          %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
          store i32 %lane, ptr addrspace(1) %out
          ret void
        }
        """);
    assertThat(
            compiler()
                .compile(Target.parse("sm_90"), ImageKind.PTX, DEFAULTS, nvptx)
                .content()
                .text())
        .contains(".entry lanes", "%laneid");
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> compiler().link(Target.parse("gfx942"), ImageKind.HSACO, DEFAULTS, nvptx),
        "nvptx64");
  }

  @Test
  void theLibrarysMarksStayOutOfAnObject() {
    Source source = Source.openCl("float wave(float x) { return sin(x); }");
    Artifact object =
        compiler()
            .compile(
                Target.parse("arm64-apple-macos"),
                ImageKind.OBJECT,
                DEFAULTS.withPasses("mem2reg"),
                source);
    assertThat(object.content().latin1())
        .contains("wave")
        .doesNotContain("gantry.shared", "gantry.outlined");
  }

  @Test
  void aTargetDescribesItself() {
    TargetInfo info = compiler().describe(Target.parse("x86_64-linux-gnu:skylake-avx512"));
    assertThat(info.vectorBits()).isEqualTo(512);
    assertThat(info.cpus()).contains("znver3");
    assertThat(compiler().architectures()).containsKeys("nvptx64", "amdgcn", "hexagon");
  }

  @Test
  void anUnknownProcessorIsRefused() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> compiler().compile(Target.parse("gfx999"), ImageKind.OBJECT, DEFAULTS, saxpy()),
        "gfx999");
  }
}
