package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeModule;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class MlirTest extends OnCpu {
  private static final Source KERNEL =
      Source.mlir(
          """
      module attributes {gpu.container_module} {
        gpu.module @kernels {
          gpu.func @scale(%a: f32, %x: memref<?xf32>) kernel {
            %i = gpu.global_id x
            %zero = arith.constant 0 : index
            %length = memref.dim %x, %zero : memref<?xf32>
            %inside = arith.cmpi ult, %i, %length : index
            scf.if %inside {
              %old = memref.load %x[%i] : memref<?xf32>
              %root = math.sqrt %old : f32
              %new = arith.mulf %a, %root : f32
              memref.store %new, %x[%i] : memref<?xf32>
            }
            gpu.return
          }
        }
      }
      """);
  private static final Source HOST =
      Source.mlir(
          """
      func.func @sum(%x: f32) -> f32 {
        %values = memref.alloc() : memref<8xf32>
        linalg.fill ins(%x : f32) outs(%values : memref<8xf32>)
        %first = arith.constant 0 : index
        %step = arith.constant 1 : index
        %end = arith.constant 8 : index
        %zero = arith.constant 0.0 : f32
        %total = scf.for %i = %first to %end step %step iter_args(%so_far = %zero) -> f32 {
          %value = memref.load %values[%i] : memref<8xf32>
          %next = arith.addf %so_far, %value : f32
          scf.yield %next : f32
        }
        memref.dealloc %values : memref<8xf32>
        return %total : f32
      }
      """);

  @BeforeEach
  void requireTools() {
    Tools.require("mlir-opt-19");
  }

  @Test
  void aGpuFunctionRunsOnTheCpu() {
    Buffer x = cpu().copyOf(new float[] {1, 4, 9});
    cpu().build(KERNEL).kernel().run(Range.of(40), 2f, x, 3L);
    assertThat(x.toFloatArray()).containsExactly(2, 4, 6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_90", "gfx942"})
  void aGpuFunctionCompilesForGpus(String name) {
    Target target = Target.parse(name);
    assertThat(compiler().link(target, target.loadableKind(), DEFAULTS, KERNEL).image().kernels())
        .extracting(KernelSignature::name)
        .containsExactly("scale");
  }

  @Test
  void aGpuFunctionIsValidSpirv(@TempDir Path folder) {
    Path file = folder.resolve("k.spv");
    compiler().link(Target.parse("spirv64"), ImageKind.SPIRV, DEFAULTS, KERNEL).writeTo(file);
    assertThat(Tools.run("spirv-val", file)).isEmpty();
  }

  @Test
  void aHostFunctionIsCalled() {
    try (NativeModule module = gantry().load(HOST)) {
      assertThat(module.function("sum").call(1.5f)).isEqualTo(12f);
    }
  }

  @Test
  void thePipelineCanBeReplaced() {
    BuildOptions options = DEFAULTS.withMlirPipeline("builtin.module(convert-func-to-llvm)");
    Source identity = Source.mlir("func.func @same(%x: i32) -> i32 { return %x : i32 }");
    try (NativeModule module =
        gantry().load(ModuleSpec.of("same", identity).withOptions(options))) {
      assertThat(module.function("same").call(5)).isEqualTo(5);
    }
    assertFails(
        ErrorCode.COMPILE_FAILED, () -> compiler().validate(Target.HOST, options, HOST), "memref");
  }

  @Test
  void anErrorHasItsPlace() {
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> gantry().load(Source.mlir("func.func @f() {\n  oops\n}").named("bad.mlir")),
        "bad.mlir:2:3");
  }

  @Test
  void missingToolsAreNamed(@TempDir Path folder) {
    Tools.with(
        "mlir-opt",
        folder.resolve("absent"),
        () -> {
          try (Gantry gantry = Gantry.open()) {
            assertFails(
                ErrorCode.TOOL_UNAVAILABLE, () -> gantry.load(HOST), "mlir-opt", "mlir-translate");
          }
        });
  }
}
