package com.example.wasm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.offset;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.Program;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

final class WasmDeviceTest {
  @AutoClose private static final Gantry GANTRY = Gantry.open();
  private static final Device WASM = GANTRY.device("wasm");
  private static final BuildOptions DEFAULTS = BuildOptions.defaults();
  private static final Source KERNELS =
      Source.of("kernels.cl", Bytes.resource(WasmDeviceTest.class, "kernels.cl").orElseThrow());
  private static final Program PROGRAM = WASM.build(KERNELS);

  @Test
  void builtinsGiveWhatTheyDoOnTheCpu() {
    float[] expected = builtinsOn(GANTRY.device("cpu").build(KERNELS));

    assertThat(builtinsOn(PROGRAM)).containsExactly(expected, offset(1e-5f));
  }

  @Test
  void groupsReduceInLocalMemoryAndAddAtomically() {
    Buffer total = WASM.allocate(ScalarType.INT, 1);

    PROGRAM
        .kernel("sum")
        .run(Range.of(1024).withLocal(64), WASM.copyOf(IntStream.range(0, 1024).toArray()), total);

    assertThat(total.toIntArray()).containsExactly(1023 * 512);
  }

  @Test
  void argumentsThatOverlapShareTheirMemory() {
    Buffer values = WASM.copyOf(new int[] {0, 0, 0, 0});

    PROGRAM.kernel("relay").run(Range.of(1), values.slice(1, 2), values.slice(2, 2));

    assertThat(values.toIntArray()).containsExactly(0, 0, 7, 8);
  }

  @Test
  void severalObjectsAreLinkedAndTheModuleCanBeSaved() {
    Source[] objects =
        Stream.of(
                "int twice(int); kernel void k(global int *v) { *v = twice(*v); }",
                "int twice(int x) { return 2 * x; }")
            .map(
                code ->
                    GANTRY
                        .compiler()
                        .compile(
                            WasmBackend.TARGET, ImageKind.OBJECT, DEFAULTS, Source.openCl(code))
                        .toSource())
            .toArray(Source[]::new);
    Source module =
        GANTRY
            .compiler()
            .link(WasmBackend.TARGET, WasmBackend.MODULE, DEFAULTS, objects)
            .toSource();
    Buffer value = WASM.copyOf(new int[] {21});

    WASM.build(module).kernel().run(Range.of(1), value);

    assertThat(value.toIntArray()).containsExactly(42);
    assertFails(ErrorCode.LINK_FAILED, () -> WASM.build(objects[0]), "twice");
    assertFails(
        ErrorCode.BAD_FILE,
        () ->
            WASM.build(
                new Source("torn.wasm", WasmBackend.MODULE, module.content().slice(0, 40), "")),
        "torn.wasm");
  }

  @Test
  void anAccessOutsideABufferIsReportedAsOnTheCpu() {
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> PROGRAM.kernel("poke").run(Range.of(1), WASM.copyOf(new int[2]), 5),
        "'values'",
        "kernels.cl:");
  }

  @Test
  void withoutChecksAKernelStillCannotLeaveTheSandbox() {
    Kernel poke =
        WASM.build(
                DEFAULTS.withBoundsChecks(false),
                Source.openCl("kernel void k(global int *v, int at) { v[at] = 1; }"))
            .kernel();
    Buffer values = WASM.copyOf(new int[2]);

    assertFails(ErrorCode.KERNEL_FAILED, () -> poke.run(Range.of(1), values, 1 << 28), "trapped");
    poke.run(Range.of(1), values, 1);

    assertThat(values.toIntArray()).containsExactly(0, 1);
  }

  @Test
  void anInterruptEndsAnEndlessKernel() {
    Kernel spin = PROGRAM.kernel("spin");
    Buffer flag = WASM.copyOf(new int[1]);
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(Thread.currentThread()::interrupt);

    assertFails(ErrorCode.CANCELLED, () -> spin.run(Range.of(1), flag), "spin");

    assertThat(Thread.interrupted()).isTrue();
  }

  private static float[] builtinsOn(Program program) {
    Buffer out = program.device().allocate(ScalarType.FLOAT, 16 * 12);
    program.kernel("builtins").run(Range.of(16), out);
    return out.toFloatArray();
  }

  private static void assertFails(ErrorCode code, Runnable action, String... fragments) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            GantryException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(fragments);
  }
}
