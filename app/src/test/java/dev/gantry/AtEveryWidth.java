package dev.gantry;

import dev.gantry.domain.BuildOptions;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs each test with the scalar lowering, at fixed vector widths, and at the width that is chosen.
 */
@ParameterizedClass
@ValueSource(ints = {1, 4, 8, 16, 0})
abstract class AtEveryWidth extends OnCpu {
  @org.junit.jupiter.params.Parameter int width;

  final BuildOptions options() {
    return BuildOptions.defaults().withVectorWidth(width);
  }

  final Kernel kernel(String source) {
    return compile(options(), source);
  }
}
