package dev.gantry.cli;

import static java.util.stream.Collectors.joining;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Program;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.selftest.Finding;
import dev.gantry.selftest.SelfTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gantry selftest}. */
@Command(
    name = "selftest",
    description = "Check a device's results, and measure its launches, copies and kernels.")
final class SelfTestCommand extends Subcommand {
  @Option(names = "--device", paramLabel = "ID", description = "The device. Default: cpu.")
  String deviceId = "cpu";

  @Option(
      names = "--bundle",
      paramLabel = "FILE",
      defaultValue = "${sys:gantry.selftest.bundle}",
      description = "The test kernels, built ahead of time, for when nothing here compiles them.")
  @Nullable Path bundle;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    List<Finding> findings = new ArrayList<>();
    try (Gantry gantry = main().open()) {
      Device device = gantry.device(deviceId);
      if (!json) {
        out().println(device + ": " + device.info().name() + "; " + device.properties().driver());
      }
      SelfTest.run(
          build(device),
          finding -> {
            findings.add(finding);
            if (!json) {
              out()
                  .printf(
                      Locale.ROOT,
                      "%-22s %-5s %10.3f %s%n",
                      finding.name(),
                      finding.passed() ? "ok" : "WRONG",
                      finding.value(),
                      finding.unit());
            }
          });
      if (json) {
        out()
            .println(
                new Json.Members()
                    .add("device", device.info().id())
                    .add("name", device.info().name())
                    .add("findings", findings.stream().map(SelfTestCommand::toJson).toList()));
      }
    }
    String wrong =
        findings.stream()
            .filter(finding -> !finding.passed())
            .map(Finding::name)
            .collect(joining(", "));
    if (!wrong.isEmpty()) {
      throw ErrorCode.KERNEL_FAILED.error("device '" + deviceId + "' gave wrong results: " + wrong);
    }
  }

  private Program build(Device device) {
    try {
      return device.build(SelfTest.source());
    } catch (GantryException e) {
      if (bundle == null || e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      return device.build(Source.of(bundle));
    }
  }

  private static Json.Members toJson(Finding finding) {
    return new Json.Members()
        .add("name", finding.name())
        .add("passed", finding.passed())
        .add("value", finding.value())
        .add("unit", finding.unit());
  }
}
