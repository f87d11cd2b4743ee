package dev.gantry.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.OnCpu;
import dev.gantry.OnEveryDevice;
import dev.gantry.OnEveryLoweredDevice;
import dev.gantry.Program;
import dev.gantry.domain.BuildOptions;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every device and every lowering must agree with Java on random kernels. Set {@code
 * -Dgantry.seeds=FROM-TO} to run more than the quick set.
 */
final class RandomKernelTest extends OnCpu {
  private static final int KERNELS_PER_PROGRAM = 10;

  @OnEveryDevice
  void eachDeviceAgreesWithJava(String id) {
    Device device = Devices.open(id);
    assertThat(programs(false).flatMap(kernels -> faults(kernels, device, DEFAULTS))).isEmpty();
  }

  /** In these, Debian's lavapipe went on with a loop for work-items that had left it. */
  @OnEveryLoweredDevice
  void valuesOutlastTheLoopsThatWorkItemsLeaveAtDifferentTimes(String id) {
    List<RandomKernel> kernels =
        List.of(new RandomKernel(261, false), new RandomKernel(533, false));
    assertThat(faults(kernels, Devices.open(id), DEFAULTS)).isEmpty();
  }

  @Test
  void theScalarLoweringAgreesWithJava() {
    assertThat(
            programs(false).flatMap(kernels -> faults(kernels, cpu(), DEFAULTS.withVectorWidth(1))))
        .isEmpty();
  }

  @Test
  void onTheCpuSomeWorkItemsMayLeaveBeforeABarrier() {
    assertThat(programs(true).flatMap(kernels -> faults(kernels, cpu(), variedFor(kernels))))
        .isEmpty();
  }

  /** The device runs most of these kernels at one width, so others are asked for in turn. */
  private static BuildOptions variedFor(List<RandomKernel> kernels) {
    int number = Math.floorMod(kernels.getFirst().name().hashCode(), 12);
    return DEFAULTS.withVectorWidth(4 << (number % 3)).withBoundsChecks(number % 4 != 0);
  }

  private static Stream<List<RandomKernel>> programs(boolean cpuOnly) {
    String[] range = System.getProperty("gantry.seeds", "0-6").split("-", 2);
    return LongStream.range(Long.parseLong(range[0]), Long.parseLong(range[1]))
        .mapToObj(seed -> new RandomKernel(seed, cpuOnly))
        .gather(Gatherers.windowFixed(KERNELS_PER_PROGRAM));
  }

  /** Returns the source of each kernel whose result differs. */
  private static Stream<String> faults(
      List<RandomKernel> kernels, Device device, BuildOptions options) {
    try (Program program = device.build(options.withCache(false), RandomKernel.program(kernels))) {
      return kernels.stream()
          .filter(kernel -> !kernel.runIn(program).equals(kernel.runInJava()))
          .map(RandomKernel::toString)
          .toList()
          .stream();
    }
  }
}
