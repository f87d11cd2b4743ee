package dev.gantry.benchmarks.compare;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the benchmark, which runs in the root of the checkout. */
@Command(
    name = "benchmarks/compare",
    description = "Times Gantry's CPU device beside the OpenCL drivers, and checks the results.",
    sortOptions = false)
public final class Compare implements Callable<Integer> {
  private static final List<String> PARTS =
      List.of("kernels", "copies", "replay", "linking", "commands");

  @Parameters(
      paramLabel = "WHAT",
      description =
          "A kernel, a set, or one of kernels, copies, replay, linking and commands. Default: all.")
  List<String> wanted = new ArrayList<>();

  @Option(names = "--unchecked", description = "Add a column without bounds checks.")
  boolean unchecked;

  @Option(
      names = "--items",
      paramLabel = "N",
      description = "Cut each range to at most N work-items, such as 4096.")
  long mostItems = Long.MAX_VALUE;

  @Option(
      names = "--peer",
      paramLabel = "ID",
      description = "A device to compare with, or none. Default: every OpenCL device.")
  List<String> peerIds = new ArrayList<>();

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where results.md and kernels.svg go. Default: ${DEFAULT-VALUE}.")
  Path output = Path.of("benchmarks/target/report");

  @Option(
      names = "--launcher",
      paramLabel = "FILE",
      description = "The command line to time. Default: ${DEFAULT-VALUE}.")
  String launcher = "./gantry";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Markdown report = new Markdown(System.out);

  private Compare() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Compare()).execute(arguments));
  }

  /** Returns 1 if a kernel failed or gave a wrong result on some device. */
  @Override
  public Integer call() throws IOException {
    List<Result> results;
    try (Gantry gantry = Gantry.open()) {
      List<KernelSet> sets = chosenSets();
      Device cpu = gantry.device("cpu");
      List<Device> peers = peers(gantry);
      List<Device> devices = Stream.concat(Stream.of(cpu), peers.stream()).toList();
      for (Device device : devices) {
        report.line(
            "- `" + device + "`: " + device.info().name() + ", " + device.properties().driver());
      }
      results =
          sets.isEmpty()
              ? List.of()
              : new KernelTables(report, Contender.lineUp(cpu, unchecked, peers))
                  .run(sets, mostItems);
      timeOperations(gantry, devices);
    } catch (GantryException e) {
      System.err.println("compare: " + e.getMessage());
      return e.code().exitStatus();
    }
    write(results);
    return results.stream().flatMap(Result::failures).findAny().isPresent() ? 1 : 0;
  }

  private void timeOperations(Gantry gantry, List<Device> devices) throws IOException {
    var operations = new Operations(report, devices);
    if (wants("copies")) {
      operations.copies();
    }
    if (wants("replay")) {
      operations.replay();
    }
    if (wants("linking")) {
      operations.linking(gantry.compiler());
    }
    if (wants("commands")) {
      Commands.time(report, launcher);
    }
  }

  private void write(List<Result> results) throws IOException {
    Files.createDirectories(output);
    Files.writeString(output.resolve("results.md"), report.toString());
    Optional<String> chart = Chart.of(results);
    if (chart.isPresent()) {
      Files.writeString(output.resolve("kernels.svg"), chart.get());
    }
    System.err.println(
        "Wrote results.md" + (chart.isEmpty() ? "" : " and kernels.svg") + " to " + output);
  }

  private List<KernelSet> chosenSets() throws IOException {
    List<KernelSet> sets = KernelSet.allIn(Path.of("benchmarks/kernels"));
    for (String name : wanted) {
      if (!PARTS.contains(name)
          && sets.stream().allMatch(set -> set.keeping(name::equals).jobs().isEmpty())) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "'" + name + "' is not a kernel, a set or one of " + String.join(", ", PARTS));
      }
    }
    return sets.stream()
        .map(set -> set.keeping(name -> wants("kernels") || wants(name)))
        .filter(set -> !set.jobs().isEmpty())
        .toList();
  }

  private List<Device> peers(Gantry gantry) {
    Stream<String> ids =
        peerIds.isEmpty()
            ? gantry.devices().stream()
                .filter(info -> info.available() && info.id().matches("opencl(:.*)?"))
                .map(DeviceInfo::id)
            : peerIds.stream().filter(id -> !id.equals("none"));
    return ids.map(gantry::device).distinct().toList();
  }

  private boolean wants(String name) {
    return wanted.isEmpty() || wanted.contains(name);
  }
}
