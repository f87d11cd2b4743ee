package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gantry.domain.Range;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The usual kernel shapes, on sizes that no vector width divides. Whole numbers keep the sums
 * exact.
 */
final class CommonKernelsTest extends AtEveryWidth {
  private final Random random = new Random(1);

  @Test
  void saxpyLeavesTheTailAlone() {
    float[] x = numbers(101);
    Buffer y = cpu().copyOf(tabulateFloats(103, i -> i));
    suite("saxpy").run(Range.of(131), 2f, cpu().copyOf(x), y, 101);
    assertThat(y.toFloatArray())
        .containsExactly(tabulateFloats(103, i -> i < 101 ? 2 * x[i] + i : i));
  }

  @Test
  void aReductionSumsEachGroup() {
    float[] in = numbers(5 * 64);
    Buffer sums = floats(5);
    suite("reduce_sum")
        .run(Range.of(5 * 64).withLocal(64), cpu().copyOf(in), sums, LocalMemory.of(64));
    assertThat(sums.toFloatArray())
        .containsExactly(tabulateFloats(5, group -> sum(64, i -> in[group * 64 + i])));
  }

  @ParameterizedTest
  @CsvSource({"matmul, 37, 1", "matmul, 64, 8", "matmul_tiled, 48, 16"})
  void matricesMultiply(String name, int n, int tile) {
    float[] a = numbers(n * n);
    float[] b = numbers(n * n);
    Buffer c = floats((long) n * n);
    suite(name).run(Range.of(n, n).withLocal(tile, tile), cpu().copyOf(a), cpu().copyOf(b), c, n);
    assertThat(c.toFloatArray())
        .containsExactly(
            tabulateFloats(n * n, at -> sum(n, k -> a[at / n * n + k] * b[k * n + at % n])));
  }

  @Test
  void aPutAndACallAgreeOnParity() {
    float[] spot = tabulateFloats(77, i -> 10 + i);
    float[] strike = tabulateFloats(77, i -> 90 - i);
    Buffer years = cpu().copyOf(tabulateFloats(77, _ -> 2));
    Buffer call = floats(77);
    Buffer exchanged = floats(77);
    suite("black_scholes")
        .run(Range.of(77), cpu().copyOf(spot), cpu().copyOf(strike), years, call, 0f, 0.3f);
    suite("black_scholes")
        .run(Range.of(77), cpu().copyOf(strike), cpu().copyOf(spot), years, exchanged, 0f, 0.3f);
    float[] put = exchanged.toFloatArray();
    assertThat(call.toFloatArray())
        .containsExactly(tabulateFloats(77, i -> put[i] + spot[i] - strike[i]), within(1e-4f));
    assertThat(call.toFloatArray()[40]).isCloseTo(8.39980f, within(1e-4f));
  }

  @Test
  void eachPixelOfAFractalTakesItsOwnNumberOfSteps() {
    Buffer steps = ints(24 * 24);
    suite("mandelbrot").run(Range.of(24, 24), steps, 24, 12);
    assertThat(steps.toIntArray())
        .containsExactly(
            tabulate(
                24 * 24,
                at -> {
                  int row = at / 24;
                  double x = 0;
                  double y = 0;
                  int n = 0;
                  for (; n < 12 && x * x + y * y < 4; n++) {
                    double next = x * x - y * y + at % 24 / 8.0 - 2;
                    y = 2 * x * y + row / 8.0 - 1.5;
                    x = next;
                  }
                  return n;
                }));
  }

  @Test
  void bodiesAttractEachOther() {
    float[] body = numbers(4 * 45);
    Buffer pull = floats(4 * 45);
    suite("nbody").run(Range.of(45), cpu().copyOf(body), pull, 45);
    assertThat(pull.toFloatArray())
        .containsExactly(
            tabulateFloats(
                4 * 45,
                at ->
                    at % 4 == 3
                        ? 0
                        : sum(
                            45,
                            j -> {
                              double squared =
                                  0.01
                                      + sum(
                                          3,
                                          axis ->
                                              Math.pow(
                                                  body[4 * j + axis] - body[at / 4 * 4 + axis], 2));
                              return (body[4 * j + at % 4] - body[at])
                                  * body[4 * j + 3]
                                  / Math.pow(squared, 1.5);
                            })),
            within(1e-4f));
  }

  @Test
  void aStencilCopiesItsBorder() {
    float[] in = numbers(83 * 11);
    Buffer out = floats(in.length);
    suite("stencil").run(Range.of(83, 11), cpu().copyOf(in), out, 83, 11);
    assertThat(out.toFloatArray())
        .containsExactly(
            tabulateFloats(
                in.length,
                i ->
                    i % 83 % 82 == 0 || i / 83 % 10 == 0
                        ? in[i]
                        : 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - 83] + in[i + 83])));
  }

  @Test
  void aHistogramCountsEveryByte() {
    byte[] data = new byte[3 * 256 * 5];
    random.nextBytes(data);
    Buffer bins = ints(256);
    suite("histogram").run(Range.of(3 * 256).withLocal(256), cpu().copyOf(data), bins, 5);
    assertThat(bins.toIntArray())
        .containsExactly(
            tabulate(256, bin -> (int) sum(data.length, i -> data[i] == (byte) bin ? 1 : 0)));
  }

  @Test
  void sparseRowsHaveTheirOwnLengths() {
    int[] starts = random.ints(52, 0, 300).sorted().toArray();
    int[] columns = random.ints(300, 0, 51).toArray();
    float[] values = numbers(300);
    float[] x = numbers(51);
    Buffer y = floats(51);
    suite("spmv")
        .run(
            Range.of(51),
            cpu().copyOf(starts),
            cpu().copyOf(columns),
            cpu().copyOf(values),
            cpu().copyOf(x),
            y);
    assertThat(y.toFloatArray())
        .containsExactly(
            tabulateFloats(
                51,
                row ->
                    sum(
                        starts[row + 1] - starts[row],
                        k -> values[starts[row] + k] * x[columns[starts[row] + k]])));
  }

  @Test
  void tilesAreTransposed() {
    float[] in = numbers(48 * 48);
    Buffer out = floats(in.length);
    suite("transpose").run(Range.of(48, 48).withLocal(16, 16), cpu().copyOf(in), out, 48);
    assertThat(out.toFloatArray())
        .containsExactly(tabulateFloats(in.length, at -> in[at % 48 * 48 + at / 48]));
  }

  @Test
  void aScanAddsUpWithinEachGroup() {
    int[] in = random.ints(3 * 50, 0, 100).toArray();
    Buffer out = ints(in.length);
    suite("scan").run(Range.of(in.length).withLocal(50), cpu().copyOf(in), out, LocalMemory.of(50));
    assertThat(out.toIntArray())
        .containsExactly(tabulate(in.length, at -> (int) sum(at % 50 + 1, back -> in[at - back])));
  }

  private Kernel suite(String name) {
    return cpu().build(options(), suite()).kernel(name);
  }

  private float[] numbers(int length) {
    return tabulateFloats(length, _ -> random.nextInt(16));
  }

  private static double sum(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).sum();
  }
}
