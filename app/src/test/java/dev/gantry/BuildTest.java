package dev.gantry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class BuildTest extends OnCpu {
  private static final Source CALLER =
      Source.openCl(
              "int twice(int);\n"
                  + "kernel void k(global int *out) { int i = get_global_id(0); out[i] = twice(i);"
                  + " }")
          .named("caller.cl");
  private static final Source TWICE =
      Source.openCl("int twice(int x) { return 2 * x; }").named("twice.cl");
  private static final String KERNEL_IR =
      "define spir_kernel void @k(ptr addrspace(1) %%out) {\n%s\nret void\n}\n%s";

  @Test
  void sourceAndIrLinkTogether() {
    for (Source helper :
        List.of(
            TWICE,
            Source.llvmIr("define i32 @twice(i32 %x) {\n %r = shl i32 %x, 1\n ret i32 %r\n}"))) {
      Buffer out = ints(3);
      cpu().build(helper, CALLER).kernel("k").run(Range.of(3), out);
      assertThat(out.toIntArray()).containsExactly(0, 2, 4);
    }
  }

  @Test
  void aKernelMayBeWrittenInIr() {
    Kernel kernel =
        cpu()
            .build(
                Source.llvmIr(
                    KERNEL_IR.formatted(
                        """
                        %id = call spir_func i64 @_Z13get_global_idj(i32 0)
                        %at = getelementptr float, ptr addrspace(1) %out, i64 %id
                        store float 1.5, ptr addrspace(1) %at
                        """,
                        "declare spir_func i64 @_Z13get_global_idj(i32)")))
            .kernel();
    Buffer out = floats(20);
    kernel.run(Range.of(20), out);
    assertThat(kernel).hasToString("k(global float* out)");
    assertThat(out.toFloatArray()).containsOnly(1.5f);
  }

  @Test
  void linkErrorsNameTheSymbolAndTheFiles() {
    assertFails(
        ErrorCode.LINK_FAILED, () -> cpu().build(CALLER), "undefined symbol 'twice'", "caller.cl");
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> cpu().build(CALLER, TWICE, TWICE.named("again.cl")),
        "duplicate symbol 'twice'",
        "twice.cl",
        "again.cl");
    assertFails(
        ErrorCode.LINK_FAILED,
        () ->
            cpu()
                .build(
                    CALLER, Source.openCl("float twice(float x) { return x; }").named("real.cl")),
        "'twice'",
        "caller.cl",
        "real.cl");
  }

  @Test
  void compileErrorsShowFileLineAndColumn() {
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () ->
            cpu()
                .build(
                    Source.openCl("kernel void k() {\n  oops = 1;\n}").named("my \"é\" file.cl")),
        "my \"é\" file.cl:2:3: error",
        "oops");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> cpu().build(Source.llvmIr("\ndefine oops")),
        "source.ll:2:8: error");
  }

  @Test
  void whatIsNotSupportedIsRefusedByName() {

    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            compile(
                    "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } kernel void k(global"
                        + " int *o) { *o = f(*o); }")
                .run(Range.of(1), ints(1)),
        "recursion",
        "k -> f -> f");
    assertFails(
        ErrorCode.DEVICE_UNAVAILABLE,
        () -> {
          try (Gantry gantry = Gantry.open()) {
            gantry.device("abacus");
          }
        },
        "'abacus'",
        "cpu");
  }

  @Test
  void anAbortInLlvmEndsOnlyTheWorker() {
    Kernel foreign =
        cpu()
            .build(
                Source.llvmIr(
                    KERNEL_IR.formatted(
                        "%id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
                            + "store i32 %id, ptr addrspace(1) %out",
                        "")))
            .kernel();
    assertFails(
        ErrorCode.COMPILER_CRASHED, () -> foreign.run(Range.of(1), ints(1)), "source.ll", "nvvm");
    assertThat(cpu().build(BuildOptions.defaults().withCache(false), CALLER, TWICE).kernels())
        .hasSize(1);
  }

  @Test
  void damagedBitcodeIsACompileError() {
    var damaged =
        new Source(
            "cut.bc",
            ImageKind.BITCODE,
            Bytes.copyOf(HexFormat.of().parseHex("4243c0de3514000005000000")),
            "");
    assertFails(ErrorCode.COMPILE_FAILED, () -> cpu().build(damaged), "cut.bc");
  }

  @Test
  void aBuildStopsAtItsTimeLimit() {
    String doubling =
        IntStream.range(1, 40)
            .mapToObj(i -> "#define M" + i + " M" + (i - 1) + " M" + (i - 1) + "\n")
            .collect(joining());
    assertFails(
        ErrorCode.BUILD_TIMED_OUT,
        () ->
            compile(
                BuildOptions.defaults().withTimeLimit(Duration.ofMillis(200)),
                "#define M0\n" + doubling + "M39"),
        "200 ms");
  }

  @Test
  void theLogSaysWhichLoweringWasUsedAndWhy() {
    Program program =
        cpu()
            .build(
                Source.openCl(
                    """
                    #warning mind the gap
                    kernel void plain(global int *out) { out[get_global_id(0)] = 1; }
                    kernel void spins(global int *out) { while (atomic_cmpxchg(out, 1, 1) != 1); }\
                    """));
    Buffer out = ints(256);
    program.kernels().forEach(kernel -> kernel.run(Range.of(256), out));
    assertThat(program.report().warnings())
        .singleElement()
        .asString()
        .contains("source.cl:1:2: warning: mind the gap");
    assertThat(program.report().log())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("kernel 'plain': vectorised"),
            line -> assertThat(line).startsWith("kernel 'spins': scalar, since a loop may wait"));
  }

  @Test
  void theDocumentedOptionsAllGiveTheSameResult(@TempDir Path dumps) throws IOException {
    BuildOptions base = BuildOptions.defaults().withDefine("SCALE(x)", "(3 * (x))");
    for (BuildOptions options :
        List.of(
            base.withOptimization(0),
            base.withOptimization(1),
            base.withFastMath(true),
            base.withPasses("instcombine"),
            base.withStandard(BuildOptions.Standard.CL2_0),
            base.withStandard(BuildOptions.Standard.CL3_0),
            base.withDumpDirectory(dumps))) {
      Buffer out = floats(20);
      compile(
              options,
              "inline float part(float x) { float whole; return fract(x, &whole) + whole; } kernel"
                  + " void k(global float *out) { int i = get_global_id(0); out[i] ="
                  + " part(SCALE(i)); }")
          .run(Range.of(20), out);
      assertThat(out.toFloatArray())
          .as("%s", options)
          .containsExactly(tabulateFloats(20, i -> 3 * i));
    }
    try (Stream<Path> files = Files.walk(dumps)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .contains("01-linked.ll", "01-inline.ll", "02-optimise.ll");
    }
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> compile(base.withPasses("nonsense"), "kernel void k() {}").run(Range.of(1)),
        "nonsense");
  }
}
