package dev.gantry.builtins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeModule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds the maths functions to the OpenCL specification's bounds. {@code -Dgantry.samples=N} takes
 * more samples, and prints each function's largest error.
 */
final class MathAccuracyTest extends OnLibrary {
  private static final int SAMPLES = Integer.getInteger("gantry.samples", 4_000);
  private static final int CALLS_IN_A_KERNEL = 12;

  /** The functions of {@code reference.c}. */
  public interface Reference {
    int reference_digits();

    double error_in_ulp(int function, double x, double y, double z, int n, double result);
  }

  @WithLibrary
  void floatsAreWithinTheirBounds(String device) {
    assertThat(failures(Devices.open(device), ScalarType.FLOAT)).isEmpty();
  }

  @WithLibrary
  void doublesAreWithinTheirBounds(String device) {
    assertThat(failures(Devices.open(device), ScalarType.DOUBLE)).isEmpty();
  }

  @WithLibrary
  void theNativeFormsAndTheNegativeLgammaKeepToWhatTheManualSays(String id) {
    Device device = Devices.open(id);
    var operands = new Operands(ScalarType.FLOAT, SAMPLES);
    double[][] results =
        evaluate(
            device,
            ScalarType.FLOAT,
            List.of(
                "native_sin(x)",
                "native_cos(x)",
                "native_exp2(x)",
                "native_exp(x)",
                "lgamma(x)",
                "lgamma(1 - x)"),
            operands);
    for (int i = 0; i < operands.x.length; i++) {
      double x = operands.x[i];
      if (Math.abs(x) < 1e5) {
        assertThat(results[0][i]).isCloseTo(Math.sin(x), within(3e-7));
        assertThat(results[1][i]).isCloseTo(Math.cos(x), within(3e-7));
      }
      if (Math.abs(x) < 86) {
        assertThat(results[2][i] / Math.pow(2, x)).isCloseTo(1, within(4e-7));
        assertThat(results[3][i] / Math.exp(x)).isCloseTo(1, within(1e-5));
      }
      if (x < -1e-30 && x != Math.floor(x)) {
        double reflected =
            Math.log(Math.PI / Math.abs(Math.sin(Math.PI * Math.IEEEremainder(x, 1))))
                - results[5][i];
        assertThat(results[4][i])
            .isCloseTo(
                reflected, within(1e-6 * (2 + Math.abs(results[5][i]) + Math.abs(reflected))));
      }
    }
  }

  private static List<String> failures(Device device, ScalarType type) {
    List<MathsCase> cases = MathsCase.of(type);
    var operands = new Operands(type, SAMPLES);
    List<String> failures = new ArrayList<>();
    BuildOptions options =
        withCases(
            DEFAULTS.withDefine("real", type.toString()),
            cases.stream().map(MathsCase::reference).toList());
    try (NativeModule module =
        gantry().load(ModuleSpec.of("reference", source("reference.c")).withOptions(options))) {
      Reference reference = module.bind(Reference.class);
      assumeTrue(reference.reference_digits() >= 64, "long double is no wider than double");
      for (int first = 0; first < cases.size(); first += CALLS_IN_A_KERNEL) {
        List<MathsCase> some =
            cases.subList(first, Math.min(first + CALLS_IN_A_KERNEL, cases.size()));
        double[][] results =
            evaluate(device, type, some.stream().map(MathsCase::call).toList(), operands);
        for (int i = 0; i < some.size(); i++) {
          Worst worst = Worst.of(reference, first + i, operands, results[i]);
          String report =
              "%s, %s, %s: %s".formatted(device.info().id(), type, some.get(i).call(), worst);
          if (System.getProperty("gantry.samples") != null) {
            System.out.println(report);
          }
          if (worst.ulp() > some.get(i).bound()) {
            failures.add(report + "\n");
          }
        }
      }
    }
    return failures;
  }

  private record Worst(double ulp, double x, double y, double z, int n, double result) {
    static Worst of(Reference reference, int function, Operands at, double[] results) {
      var worst = new Worst(0, 0, 0, 0, 0, 0);
      for (int i = 0; i < results.length; i++) {
        double error =
            reference.error_in_ulp(function, at.x[i], at.y[i], at.z[i], at.n[i], results[i]);
        if (error > worst.ulp()) {
          worst = new Worst(error, at.x[i], at.y[i], at.z[i], at.n[i], results[i]);
        }
      }
      return worst;
    }
  }

  private static double[][] evaluate(
      Device device, ScalarType type, List<String> calls, Operands operands) {
    int count = operands.x.length;
    try (Buffer out = device.allocate(type, (long) calls.size() * count);
        Buffer x = copy(device, type, operands.x);
        Buffer y = copy(device, type, operands.y);
        Buffer z = copy(device, type, operands.z);
        Buffer n = device.copyOf(operands.n)) {
      device
          .build(
              withCases(DEFAULTS.withDefine("real", type.toString()), calls), source("evaluate.cl"))
          .kernel()
          .run(Range.of(count), x, y, z, n, out);
      double[] all = type == ScalarType.FLOAT ? widened(out.toFloatArray()) : out.toDoubleArray();
      return IntStream.range(0, calls.size())
          .mapToObj(i -> Arrays.copyOfRange(all, i * count, (i + 1) * count))
          .toArray(double[][]::new);
    }
  }

  private static Buffer copy(Device device, ScalarType type, double[] values) {
    return type == ScalarType.FLOAT
        ? device.copyOf(tabulateFloats(values.length, i -> values[i]))
        : device.copyOf(values);
  }

  private static double[] widened(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }
}
