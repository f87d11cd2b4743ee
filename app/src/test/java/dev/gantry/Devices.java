package dev.gantry;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.DeviceInfo;
import java.util.Set;
import java.util.stream.Stream;

/** The devices that tests run on. */
public final class Devices extends OnCpu {
  /** A machine with no GPU has these, once {@code .ci/run} has installed their drivers. */
  private static final Set<String> IN_CI = Set.of("cpu", "opencl", "vulkan");

  private Devices() {}

  /** Lists the first device of each back end that is available, or that CI must have. */
  public static Stream<String> ids() {
    return gantry().devices().stream()
        .filter(
            device ->
                IN_CI.contains(device.id()) || (device.available() && !device.id().contains(":")))
        .map(DeviceInfo::id);
  }

  /** Leaves out the devices whose drivers print, and keep variables, in ways of their own. */
  public static Stream<String> loweredIds() {
    return ids().filter(id -> !Set.of("opencl", "cuda").contains(id));
  }

  /** Opens a device of the shared Gantry, or skips the test with the reason. */
  public static Device open(String id) {
    require(
        gantry().devices().stream()
            .filter(device -> device.id().equals(id))
            .findFirst()
            .orElseThrow());
    return gantry().device(id);
  }

  static void require(DeviceInfo device) {
    if (IN_CI.contains(device.id())) {
      Tools.require("a driver for " + device, device.available());
    }
    assumeTrue(device.available(), device.reason());
  }
}
