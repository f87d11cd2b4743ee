package dev.gantry.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.OnCpu;
import dev.gantry.domain.BuildOptions;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Set {@code -Dgantry.seeds=FROM-TO} to run more kernels than the quick set. */
final class RandomKernelTest extends OnCpu {
  static LongStream seeds() {
    String[] range = System.getProperty("gantry.seeds", "0-40").split("-", 2);
    return LongStream.range(Long.parseLong(range[0]), Long.parseLong(range[1]));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyLoweringAgreesWithJava(long seed) {
    var kernel = new RandomKernel(seed);
    RandomKernel.Result expected = kernel.runInJava();
    for (int width : List.of(1, 0, 4 << (seed % 3))) {
      BuildOptions options =
          BuildOptions.defaults()
              .withCache(false)
              .withVectorWidth(width)
              .withBoundsChecks(seed % 7 != 0);
      assertThat(kernel.runOn(cpu(), options))
          .as("seed %d at width %d:%n%s", seed, width, kernel.source())
          .isEqualTo(expected);
    }
  }
}
