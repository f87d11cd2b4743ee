package dev.gantry.cli;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.Launch;
import dev.gantry.Program;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

  @Mixin KernelFlags chosen = new KernelFlags();
  @Mixin RangeFlags shape = new RangeFlags();

  @Mixin ArgumentFlags data = new ArgumentFlags();

  @Option(names = "--repeat", paramLabel = "N", description = "Then time N more launches.")
  int repeat;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = Seconds.class,
      description = "Stop a launch that takes longer, on the CPU.")
  @Nullable Duration timeout;

  @Option(names = "--json", description = "Print one JSON object, with the times.")
  boolean json;

  @Option(names = "--no-tuning", description = "Ignore what 'gantry tune' has stored.")
  boolean noTuning;

  @Mixin BuildFlags build = new BuildFlags();

  @Override
  public void run() {
    requireRepeat(repeat, 0);
    Range range = shape.toRange();
    String kernelName = chosen.kernelName;
    BuildOptions options = build.toOptionsFor(kernelName);
    options = noTuning ? options.withTunings(false) : options;
    try (Gantry gantry = main().open()) {
      Source[] sources = chosen.sources(gantry);
      Device device = gantry.device(chosen.deviceId);
      long start = System.nanoTime();
      Program program = device.build(options, sources);
      double buildMillis = millisSince(start);
      List<String> warnings = program.report().warnings();
      warnings.forEach(err()::println);

      Kernel kernel = kernelName == null ? program.kernel() : program.kernel(kernelName);
      KernelSignature signature = kernel.signature();
      CommandArguments given =
          CommandArguments.of(signature, device, shape.withShared(signature, data.arguments));
      var outputs = new Outputs(given, data.saves, data.prints, chosen.files);
      start = System.nanoTime();
      Launch launch = kernel.bind(range, given.values());
      buildMillis += millisSince(start);
      program.report().warnings().stream().skip(warnings.size()).forEach(err()::println);
      build.print(program.report(), err());

      var summary =
          new Json.Members()
              .add("device", device.info().id())
              .add("cache", program.report().fromCache() ? "hit" : "miss")
              .add("buildMs", buildMillis);
      launchAndReport(program, launch, outputs, summary);
    }
  }

  static void requireRepeat(int repeat, int least) {
    if (repeat < least || repeat > MAX_REPEAT) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "--repeat takes " + least + " to " + MAX_REPEAT + ", not " + repeat);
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

  private List<Double> time(Launch launch, int count) {
    double[] times = new double[count];
    for (int i = 0; i < count; i++) {
      long start = System.nanoTime();
      if (timeout == null) {
        launch.run();
      } else {
        launch.run(timeout);
      }
      times[i] = millisSince(start);
    }
    return Arrays.stream(times).boxed().toList();
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
