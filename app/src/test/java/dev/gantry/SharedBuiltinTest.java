package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import org.junit.jupiter.api.Test;

final class SharedBuiltinTest extends OnCpu {
  /** Inlining what sin and cos share also deletes the texts of the checks that have folded away. */
  @Test
  void theChecksThatComeLaterAreWhole() {
    Kernel kernel =
        compile(
            """
            kernel void k(global float *out, int at) {
              float t[2];
              for (int i = 0; i < 2; i++) t[i] = sin(out[i]) + i;
              out[0] = t[at];
            }
            """);
    Buffer out = floats(2);

    kernel.run(Range.of(1), out, 1);

    assertThat(out.toFloatArray()).containsExactly(1, 0);
    assertFails(ErrorCode.OUT_OF_BOUNDS, () -> kernel.run(Range.of(1), out, 2), "'t'");
  }
}
