package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.Ability;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;

/** Each way to reach memory is checked, on every device that checks bounds. */
final class EveryAccessIsCheckedTest extends OnCpu {
  @OnEveryLoweredDevice
  void anAccessOutsideIsReportedAndOneInsideIsNot(String id) {
    Device device = Devices.open(id);
    assumeTrue(device.properties().has(Ability.BOUNDS_CHECKS), "it has no bounds checks");
    try (Program program = device.build(resource("language/outside.cl"))) {
      assertThat(program.kernels())
          .allSatisfy(
              kernel -> {
                run(kernel, device, 0);
                assertFails(
                    ErrorCode.OUT_OF_BOUNDS,
                    () -> run(kernel, device, 8),
                    "outside.cl:",
                    switch (kernel.name().replaceFirst("_.*", "")) {
                      case "outside" -> "outside every buffer";
                      case "null" -> "null pointer";
                      case String object -> "'" + object + "'";
                    });
              });
    }
  }

  private static void run(Kernel kernel, Device device, int at) {
    try (Buffer data = device.allocate(ScalarType.INT, 8);
        Buffer other = device.allocate(ScalarType.INT, 8);
        Buffer fixed = device.allocate(ScalarType.INT, 8)) {
      kernel.run(Range.of(4).withLocal(4), data, other, fixed, LocalMemory.of(8), at);
    }
  }
}
