package dev.gantry.cli;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.Launch;
import dev.gantry.Program;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry run}. */
@Command(
    name = "run",
    description = "Build a kernel and run it.",
    sortOptions = false,
    customSynopsis = {
      "gantry run FILE... --global X[,Y[,Z]] --arg KEY=VALUE... [OPTIONS]",
      "   or: gantry run FILE... --grid X[,Y[,Z]] --block X[,Y[,Z]] --arg KEY=VALUE..."
    },
    footer = {
      "",
      "KEY is a parameter's name, or its position from 0. VALUE is, for a",
      "  scalar         a number, nan, inf or -inf",
      "  vector         a comma list",
      "  buffer         a comma list, FILE.npy, FILE.bin, zeros:N or null",
      "  struct         FILE.bin",
      "  local memory   local:N, in elements",
      "",
      "Example:",
      "  gantry run examples/saxpy.cl --global 4 --arg a=2 --arg x=1,2,3,4 \\",
      "    --arg y=zeros:4 --arg n=4 --print y"
    })
final class RunCommand extends Subcommand {
  private static final int MAX_REPEAT = 10_000_000;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = BuildCommand.INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description = "The kernel, if there are several.")
  @Nullable String kernelName;

  @Option(names = "--device", paramLabel = "ID", description = "Where to run. Default: cpu.")
  String deviceId = "cpu";

  @Mixin RangeFlags shape = new RangeFlags();

  @Mixin ArgumentFlags data = new ArgumentFlags();

  @Option(names = "--repeat", paramLabel = "N", description = "Then time N more launches.")
  int repeat;

  @Option(names = "--json", description = "Print one JSON object, with the times.")
  boolean json;

  @Mixin BuildFlags build = new BuildFlags();

  @Override
  public void run() {
    if (repeat < 0 || repeat > MAX_REPEAT) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "--repeat takes 0 to " + MAX_REPEAT + ", not " + repeat);
    }
    Range range = shape.toRange();
    BuildOptions options = build.toOptionsFor(kernelName);
    Source[] sources = files.stream().map(Source::of).toArray(Source[]::new);
    try (Gantry gantry = main().open()) {
      Device device = gantry.device(deviceId);
      long start = System.nanoTime();
      Program program = device.build(options, sources);
      double buildMillis = millisSince(start);
      program.report().warnings().forEach(err()::println);

      Kernel kernel = kernelName == null ? program.kernel() : program.kernel(kernelName);
      var given =
          new CommandArguments(
              "kernel '" + kernel.name() + "'",
              kernel.signature().parameters(),
              device,
              shape.withShared(kernel.signature(), data.arguments));
      var outputs = new Outputs(given, data.saves, data.prints, files);
      start = System.nanoTime();
      Launch launch = kernel.bind(range, given.values());
      buildMillis += millisSince(start);
      build.print(program.report(), err());

      var summary =
          new Json.Members()
              .add("device", device.info().id())
              .add("cache", program.report().fromCache() ? "hit" : "miss")
              .add("buildMs", buildMillis);
      launchAndReport(program, launch, outputs, summary);
    }
  }

  private void launchAndReport(
      Program program, Launch launch, Outputs outputs, Json.Members summary) {
    PrintWriter printed = json ? err() : out();
    program.printTo(text -> printed.append(text).flush());
    List<Double> times = time(launch, 1);
    program.printTo(_ -> {});
    outputs.save();
    if (json) {
      outputs.addTo(summary);
    } else {
      outputs.print(out());
    }
    times = repeat == 0 ? times : time(launch, repeat);
    if (json) {
      out().println(summary.add("runMs", times));
    } else if (repeat > 0) {
      List<Double> sorted = times.stream().sorted().toList();
      err()
          .printf(
              Locale.ROOT,
              "%d launches: median %.4f ms, fastest %.4f ms, slowest %.4f ms%n",
              repeat,
              sorted.get(repeat / 2),
              sorted.getFirst(),
              sorted.getLast());
    }
  }

  private static List<Double> time(Launch launch, int count) {
    double[] times = new double[count];
    for (int i = 0; i < count; i++) {
      long start = System.nanoTime();
      launch.run();
      times[i] = millisSince(start);
    }
    return Arrays.stream(times).boxed().toList();
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
