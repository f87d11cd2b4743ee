package dev.gantry.builtins;

import static java.util.stream.Collectors.joining;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.OnCpu;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the kernels of this package's resources on the devices that use Gantry's library. */
abstract class OnLibrary extends OnCpu {
  static final BuildOptions OPENCL_2 = DEFAULTS.withStandard(BuildOptions.Standard.CL2_0);

  /** An OpenCL driver brings a library of its own. */
  static Stream<String> devices() {
    return Devices.ids().filter(id -> !id.equals("opencl"));
  }

  static Source source(String name) {
    return resource("builtins/" + name);
  }

  /** Defines {@code CASES} as {@code CASE(index, expression)} for each expression. */
  static BuildOptions withCases(BuildOptions options, List<String> expressions) {
    return options.withDefine(
        "CASES",
        IntStream.range(0, expressions.size())
            .mapToObj(i -> "CASE(" + i + ", (" + expressions.get(i) + "))")
            .collect(joining(" ")));
  }

  /** Returns, for each expression of x, y and z, the bits of its results. */
  static long[][] evaluateExactly(
      String device, ScalarType type, List<String> expressions, long[] x, long[] y, long[] z) {
    Device on = Devices.open(device);
    Buffer out = on.allocate(ScalarType.LONG, (long) expressions.size() * x.length);
    on.build(withCases(OPENCL_2.withDefine("T", type.toString()), expressions), source("exact.cl"))
        .kernel()
        .run(Range.of(x.length), on.copyOf(x), on.copyOf(y), on.copyOf(z), out);
    long[] all = out.toLongArray();
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> Arrays.copyOfRange(all, i * x.length, (i + 1) * x.length))
        .toArray(long[][]::new);
  }
}
