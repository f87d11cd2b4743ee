package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Gives tests the CPU device of one shared Gantry, so that its worker stays warm. */
public abstract class OnCpu {
  private static final Gantry GANTRY = Gantry.open();

  protected static Device cpu() {
    return GANTRY.device("cpu");
  }

  protected static Kernel compile(String source) {
    return compile(BuildOptions.defaults(), source);
  }

  protected static Kernel compile(BuildOptions options, String source) {
    return cpu().build(options, Source.openCl(source)).kernel();
  }

  protected static Buffer ints(long length) {
    return cpu().allocate(ScalarType.INT, length);
  }

  protected static Buffer floats(long length) {
    return cpu().allocate(ScalarType.FLOAT, length);
  }

  protected static int[] tabulate(int length, IntUnaryOperator element) {
    return IntStream.range(0, length).map(element).toArray();
  }

  protected static float[] tabulateFloats(int length, IntToDoubleFunction element) {
    float[] values = new float[length];
    IntStream.range(0, length).forEach(i -> values[i] = (float) element.applyAsDouble(i));
    return values;
  }

  /** Asserts that an action fails with a code, and a message that has some fragments. */
  public static void assertFails(ErrorCode code, Runnable action, String... fragments) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            GantryException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(fragments);
  }
}
