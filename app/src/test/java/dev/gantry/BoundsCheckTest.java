package dev.gantry;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.OutOfBoundsException;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.SourceLocation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class BoundsCheckTest extends AtEveryWidth {
  @Test
  void anUnrolledLoopKeepsTheCheckThatFails() {
    Kernel kernel =
        kernel(
            "kernel void k(global int *out) { int a[20]; for (int j = 0; j <= 20; j++) a[j] = out[j]; out[0] = a[3]; }");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS, () -> kernel.run(Range.of(1), ints(32)), "'a'", "index 20");
  }

  @Test
  void aWritePastTheEndIsReportedAndNotPerformed() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(JAVA_INT, 200);
      Kernel kernel =
          kernel(
              "kernel void fill(int value, global int *out) {\n  int i = get_global_id(0);\n  out[i] = value;\n}");
      Buffer out = cpu().wrap(ScalarType.INT, memory.asSlice(0, 4 * 101));
      OutOfBoundsException failure =
          catchThrowableOfType(OutOfBoundsException.class, () -> kernel.run(Range.of(200), 9, out));
      assertThat(failure)
          .hasMessage(
              "source.cl:3: kernel 'fill': out-of-bounds write to parameter 1 'out' (global int*) at index 101 (length 101), by work-item (101), on line 3");
      assertThat(memory.asSlice(4 * 101).toArray(JAVA_INT)).containsOnly(0);

      kernel.run(Range.of(101), 4, out);
      assertThat(out.toIntArray()).containsOnly(4);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      out[i] = in[i - 1];                                             | 'in'    | -1         | 0
      if (i % 9 == 5) out[i] = in[i + 32];                            | 'in'    | 64         | 32
      out[i] = in[63 - 2 * i];                                        | 'in'    | -1         | 32
      out[i] = in[in[i] + (i == 21 ? 1 << 30 : 0)];                   | 'in'    | 1073741824 | 21
      out[i] = in[i == 3 ? 5000000000L : i];                          | 'in'    | 5000000000 | 3
      if (i == 7) for (int k = 0; k < n; k++) out[i] += in[3 * k + i];| 'in'    | 64         | 7
      if (i == 2) for (int k = 9; k > -n; k -= 2) out[i] += in[k];    | 'in'    | -1         | 2
      if (i == 9) for (int k = 0; k < n; k++) out[k] += in[n];        | 'in'    | 100        | 9
      out[i] = vload4(i, in).x + vload4(i, in).w;                     | 'in'    | 64         | 16
      atomic_inc(in + 2 * i);                                         | 'in'    | 64         | 32
      out[i] = (i & 1 ? in : out)[i + 30];                            | 'out'   | 40         | 10
      int own[4] = {0}; own[i / 9] = 1; out[i] = own[in[0]];          | 'own'   | 4          | 36
      int own[4]; for (int k = 0; k <= 4; k++) own[k] = k; out[i] = own[2]; | 'own' | 4      | 0
      int own[4]; own[n] = 1; out[i] = own[n];                        | 'own'   | 100        | 0
      local int tile[4][8]; tile[i / 8][i % 8] = 1; out[i] = tile[0][0]; | 'tile' | 32       | 32
      shared[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[i] = shared[0]; | 'shared' | 25       | 25
      out[i] = table[i];                                              | 'table' | 3          | 3
      out[i] = table[3];                                              | 'table' | 3          | 0
      if (i == 4) out[0] = nothing[i];                                | 'nothing' | 4        | 4
      """,
      quoteCharacter = '"')
  void theFirstBadAccessIsNamed(String body, String object, long index, long workItem) {
    OutOfBoundsException.Access access =
        catchThrowableOfType(OutOfBoundsException.class, () -> run(body)).access();
    assertThat(access.object()).contains(object);
    assertThat(List.of(access.index(), access.workItem().getFirst()))
        .containsExactly(index, workItem);
    assertThat(access.location()).isEqualTo(new SourceLocation("source.cl", 4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*(global int *)(n * 4096L) = 1;",
        "global int *both[] = {in, out}; both[in[0]][i + 5000] = 1;",
        "((global int *)(long)table)[i % 3] = 1;"
      })
  void aPointerThatCannotBeTracedStaysWithinSomeObject(String body) {
    assertFails(ErrorCode.OUT_OF_BOUNDS, () -> run(body), "on line 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "global int *end = in + 64; for (global int *p = in + i; p < end; p += 7) out[i] += *p + 1;",
        "uint u = i; if (u > 0) out[i] = in[u - 1] + 1;",
        "global int *before = in - 1000; out[i] = before[1000 + i] + 1;",
        "for (int k = 0; k < n; k++) { if (k >= 64) break; out[i] += in[k] + 1; }",
        "for (int k = 0; k < n - 100; k++) out[i] += in[k + 1000]; out[i]++;",
        "out[i] = nothing ? nothing[i] : 1;"
      })
  void aLegalKernelRaisesNoAlarm(String body) {
    assertThat(run(body)[39]).isPositive();
  }

  @Test
  void theLineIsThatOfTheFieldThatLiesOutside() {
    Kernel kernel =
        kernel(
            "kernel void k(global int *pairs) {\n int i = get_global_id(0);\n pairs[2 * i] = 1;\n pairs[2 * i + 1] = 2;\n}");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> kernel.run(Range.of(64), ints(61)),
        "index 61",
        "work-item (30)",
        "on line 4");
  }

  @Test
  void aWorkItemIsNamedInEveryDimension() {
    Kernel kernel =
        kernel(
            "kernel void k(global int *out) { out[get_global_id(0) == 70 && get_global_id(1) == 13 ? -2 : 0] = 1; }");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> kernel.run(Range.of(128, 16).withOffset(3, 2), ints(1)),
        "index -2",
        "work-item (70, 13)");
  }

  @Test
  void uncheckedCodeHasNoChecks() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(JAVA_INT, 8);
      compile(
              options().withBoundsChecks(false),
              "kernel void k(global int *out) { out[get_global_id(0)] = 1; }")
          .run(Range.of(8), cpu().wrap(ScalarType.INT, memory.asSlice(0, 4)));
      assertThat(memory.toArray(JAVA_INT)).containsOnly(1);
    }
  }

  private int[] run(String body) {
    Buffer out = ints(40);
    kernel(
            "constant int table[] = {1, 2, 3};\nkernel void k(global int *in, global int *out, local int *shared, global int *nothing, int n) {\n  int i = get_global_id(0);\n"
                + body
                + "\n}")
        .run(Range.of(40).withLocal(40), ints(64), out, LocalMemory.of(25), null, 100);
    return out.toIntArray();
  }
}
