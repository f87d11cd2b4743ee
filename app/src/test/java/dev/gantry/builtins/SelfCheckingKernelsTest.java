package dev.gantry.builtins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.Kernel;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Target;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the kernels of {@code checks.cl}, each of which reports the line of a check that fails. */
final class SelfCheckingKernelsTest extends OnLibrary {
  private static final int GROUP = 24;

  @WithLibrary
  void atomicsCopiesPointersAndVectorsPassTheirChecks(String id) {
    Device device = Devices.open(id);
    List<Kernel> kernels = device.build(OPENCL_2, source("checks.cl")).kernels();
    Map<String, Integer> failures = new TreeMap<>();
    for (Kernel kernel : kernels) {
      Buffer failedLine = device.copyOf(new int[] {-1});
      kernel.run(
          Range.of(GROUP).withLocal(GROUP), failedLine, device.copyOf(tabulate(1024, i -> i)));
      failures.put(kernel.signature().name(), failedLine.toIntArray()[0]);
    }
    assertThat(failures)
        .isNotEmpty()
        .allSatisfy((name, line) -> assertThat(line).as(name).isZero());
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_80", "gfx942"})
  void theLibraryCompilesForGpus(String target) {
    List<String> calls = MathsCase.of(ScalarType.DOUBLE).stream().map(MathsCase::call).toList();
    for (String real : List.of("float", "double")) {
      assertThat(
              kernelsFor(
                  target, withCases(DEFAULTS.withDefine("real", real), calls), "evaluate.cl"))
          .containsExactly("evaluate");
    }
    assertThat(kernelsFor(target, OPENCL_2, "checks.cl")).contains("c11_atomics", "async_copies");
  }

  @Test
  void aPointerThatCannotBeTracedIsRefusedWithItsLine() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            compile(
                OPENCL_2, "kernel void k(global ulong *p) {\n *p = to_local((int *)p[1]) != 0; }"),
        ":2",
        "to_local");
  }

  private static List<String> kernelsFor(String name, BuildOptions options, String file) {
    Target target = Target.parse(name);
    return compiler()
        .link(target, target.loadableKind(), options, source(file))
        .image()
        .kernels()
        .stream()
        .map(KernelSignature::name)
        .toList();
  }
}
