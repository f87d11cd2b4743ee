package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives tests the CPU device of one shared Gantry, so that its worker stays warm. */
public abstract class OnCpu {
  private static final Gantry GANTRY = Gantry.open();

  protected static final BuildOptions DEFAULTS = BuildOptions.defaults();

  protected static Gantry gantry() {
    return GANTRY;
  }

  protected static Compiler compiler() {
    return GANTRY.compiler();
  }

  protected static ImageKind kindOf(String emitted) {
    return ImageKind.emittedAs(emitted).orElseThrow();
  }

  protected static Source resource(String name) {
    try {
      return Source.of(Path.of(OnCpu.class.getResource(name).toURI()));
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  protected static Source suite() {
    return resource("suite.cl");
  }

  public static Source saxpy() {
    return Source.of(Path.of("../examples/saxpy.cl"));
  }

  protected static void assertRunsSaxpy(Source source) {
    Buffer y = floats(3);
    cpu()
        .build(source)
        .kernel("saxpy")
        .run(Range.of(3), 2f, cpu().copyOf(new float[] {1, 2, 3}), y, 3);
    assertThat(y.toFloatArray()).containsExactly(2, 4, 6);
  }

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
        .satisfies(
            e ->
                Stream.of(fragments)
                    .forEach(fragment -> assertThat(e).hasMessageContaining(fragment)));
  }
}
