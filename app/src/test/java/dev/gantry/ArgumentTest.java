package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ArgumentTest extends OnCpu {
  private static final Range ONE = Range.of(1);

  private final Kernel scale =
      compile("kernel void scale(float a, global float *x, uint n) { x[0] = a * n; }");

  @Test
  void aWrongCountNamesTheMissingParameter() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(ONE, 2f, floats(1)),
        "3 argument(s), not 2",
        "parameter 2 'n' (uint)");
  }

  @Test
  void aDoubleIsNotAFloat() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(ONE, 2.0, floats(1), 1),
        "parameter 0 'a' (float)",
        "the Double 2.0");
  }

  @Test
  void aBufferOfDoublesIsNotOneOfFloats() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(ONE, 2f, cpu().copyOf(new double[1]), 1),
        "parameter 1 'x' (global float*)",
        "double");
  }

  @Test
  void aClosedBufferIsRefusedEvenAfterBinding() {
    Buffer x = floats(1);
    Launch bound = scale.bind(ONE, 2f, x, 1);
    x.close();
    assertFails(ErrorCode.CLOSED, bound::run, "parameter 1 'x' (global float*)", "closed");
    assertFails(
        ErrorCode.CLOSED,
        () -> scale.run(ONE, 2f, x, 1),
        "parameter 1 'x' (global float*)",
        "closed");
  }

  @Test
  void anotherDevicesBufferIsRefused() {
    try (Gantry other = Gantry.open()) {
      Buffer foreign = other.device("cpu").copyOf(new float[1]);
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          () -> scale.run(ONE, 2f, foreign, 1),
          "parameter 1 'x' (global float*)",
          "another device");
    }
  }

  @Test
  void anUnsignedParameterTakesBitsOrAWiderNumberThatFits() {
    Buffer x = floats(1);
    for (Object large : List.<Object>of(-256, 0xffffff00L)) {
      scale.run(ONE, 1f, x, large);
      assertThat(x.toFloatArray()).containsExactly((float) 0xffffff00L);
    }
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(ONE, 1f, x, 1L << 32),
        "parameter 2 'n' (uint)");
  }

  @Test
  void narrowAndWideValuesArriveWhole() {
    Buffer out = cpu().allocate(ScalarType.LONG, 5);
    compile(
            "kernel void k(global long *out, char c, ushort s, long l, double d, char3 v) { out[0] = c; out[1] = s; out[2] = l; out[3] = d; out[4] = v.z; }")
        .run(ONE, out, -3, 60000, -1L << 40, 1e15, new byte[] {1, 2, -9});
    assertThat(out.toLongArray()).containsExactly(-3, 60000, -1L << 40, 1_000_000_000_000_000L, -9);
  }

  @Test
  void theSignatureHasNamesAndTypes() {
    assertThat(
            compile(
                    "typedef struct { int a; double b; } Pair; typedef float real; kernel void k(constant real *a, global uint4 *b, local Pair *c, Pair d) { c[1] = d; }")
                .signature())
        .hasToString("k(constant float* a, global uint4* b, local Pair* c, Pair d)")
        .satisfies(
            signature ->
                assertThat(signature.parameters())
                    .extracting(parameter -> parameter.type().size())
                    .containsExactly(4, 16, 16, 16));
  }

  @Test
  void aLocalSizeMustSuitTheKernelAndTheDevice() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(Range.of(10).withLocal(4), 2f, floats(1), 1),
        "does not divide");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> scale.run(Range.of(1 << 20).withLocal(1 << 20), 2f, floats(1), 1),
        "limit");
    Kernel fixed =
        compile(
            "__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k(global int *out) { *out = get_local_size(0); }");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> fixed.run(Range.of(8).withLocal(8), ints(1)),
        "requires the local size 4");
    Buffer out = ints(1);
    fixed.run(Range.of(8), out);
    assertThat(out.toIntArray()).containsExactly(4);
  }

  @Test
  void anEmptyRangeRunsNothing() {
    Buffer x = cpu().copyOf(new float[] {7});
    scale.run(Range.of(0), 2f, x, 1);
    assertThat(x.toFloatArray()).containsExactly(7);
  }

  @Test
  void tooMuchMemoryIsATypedError() {
    assertFails(ErrorCode.OUT_OF_MEMORY, () -> floats(1L << 55), "cannot allocate");
    Kernel kernel = compile("kernel void k(local int *shared) { shared[0] = 1; }");
    assertFails(
        ErrorCode.OUT_OF_MEMORY,
        () -> kernel.run(ONE, LocalMemory.of(Long.MAX_VALUE)),
        "local and private memory");
  }
}
