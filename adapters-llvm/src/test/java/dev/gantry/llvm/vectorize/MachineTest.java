package dev.gantry.llvm.vectorize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class MachineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x86_64-pc-linux-gnu | +avx,+avx2,+avx512f,+avx512bw,+avx512vl          | 16
      x86_64-pc-linux-gnu | +avx,+avx2,+avx512f,+avx512bw,+avx512vl,-avx512f | 8
      x86_64-pc-linux-gnu | +sse4.2,-avx                                     | 4
      arm64-apple-darwin  | +neon                                            | 4
      """)
  void theFullVectorWidthIsUsed(String triple, String features, int lanes) {
    assertThat(Machine.of(new Target(triple, "", features)).lanes()).isEqualTo(lanes);
  }
}
