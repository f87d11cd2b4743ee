package dev.gantry.cli;

import dev.gantry.Gantry;
import dev.gantry.domain.DeviceInfo;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gantry devices}. */
@Command(name = "devices", description = "List the devices, and why any is unavailable.")
final class DevicesCommand extends Subcommand {
  @Option(names = "--json", description = "Print a JSON array.")
  boolean json;

  @Override
  public void run() {
    try (Gantry gantry = main().open()) {
      List<DeviceInfo> devices = gantry.devices();
      if (json) {
        out()
            .println(
                Json.of(
                    devices.stream()
                        .map(
                            device ->
                                new Json.Members()
                                    .add("id", device.id())
                                    .add("name", device.name())
                                    .add("available", device.available())
                                    .add("reason", device.reason()))
                        .toList()));
      } else {
        devices.forEach(
            device ->
                out()
                    .printf(
                        "%-10s %s%s%n",
                        device.id(),
                        device.name(),
                        device.available() ? "" : " (unavailable: " + device.reason() + ")"));
      }
    }
  }
}
