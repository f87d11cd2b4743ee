package dev.gantry.cli;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Launch;
import dev.gantry.Program;
import dev.gantry.Tuner;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.tuning.Tolerance;
import dev.gantry.tuning.Trial;
import dev.gantry.tuning.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code gantry tune}. */
@Command(
    name = "tune",
    description = "Find the fastest settings for a launch, and store them for later runs.",
    sortOptions = false,
    customSynopsis =
        "gantry tune FILE... --global X[,Y[,Z]] --arg KEY=VALUE... [--try NAME=A,B...]..."
            + " [OPTIONS]",
    footer = {
      "",
      "It takes the options of run. Unless they are given or listed, it tries the usual",
      "local sizes and, on the CPU, vector settings. A candidate that fails or gives",
      "another result is dropped. 'gantry tunings' lists and removes what is stored.",
      "",
      "Example:",
      "  gantry tune matmul.cl --global 512,512 --try TILE=8,16,32 \\",
      "    --arg a=a.npy --arg b=b.npy --arg c=zeros:262144 --arg n=512"
    })
final class TuneCommand extends Subcommand {
  @Mixin KernelFlags chosen = new KernelFlags();
  @Mixin RangeFlags shape = new RangeFlags();
  @Mixin ArgumentFlags data = new ArgumentFlags();

  @Option(names = "--try", paramLabel = "NAME=A,B...", description = "Try these values of a macro.")
  List<String> macros = new ArrayList<>();

  @Option(
      names = "--try-local",
      paramLabel = "X[,Y[,Z]]",
      description = "Try this local size. Repeat it for each size.")
  List<String> locals = new ArrayList<>();

  @Option(
      names = "--try-vector-width",
      paramLabel = "N",
      split = ",",
      description = "Try these vector widths on the CPU.")
  List<Integer> widths = new ArrayList<>();

  @Option(
      names = "--try-vector-rows",
      paramLabel = "N",
      split = ",",
      description = "Try these numbers of vector rows on the CPU.")
  List<Integer> rows = new ArrayList<>();

  @Option(
      names = "--tolerance",
      paramLabel = "R",
      description = "Let a floating-point result be off by this share of it.")
  double relativeTolerance;

  @Option(
      names = "--absolute-tolerance",
      paramLabel = "A",
      description = "Let it be off by this much more.")
  double absoluteTolerance;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description = "Time at least N launches of each candidate. Default: 3.")
  int repeat = 3;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = Seconds.class,
      description = "Drop a candidate whose launch takes longer.")
  @Nullable Duration timeout;

  @Option(names = "--json", description = "Print the tuning as one JSON object.")
  boolean json;

  @Mixin BuildFlags build = new BuildFlags();

  private final Set<String> warned = new HashSet<>();

  @Override
  public void run() {
    RunCommand.requireRepeat(repeat, 1);
    Range range = shape.toRange();
    BuildOptions options = build.toOptionsFor(chosen.kernelName);
    try (Gantry gantry = main().open()) {
      Source[] sources = chosen.sources(gantry);
      Device device = gantry.device(chosen.deviceId);
      Tuner tuner = configure(gantry.tuner(device, options, sources));
      KernelSignature kernel = tuner.signature();
      CommandArguments given =
          CommandArguments.of(kernel, device, shape.withShared(kernel, data.arguments));
      var outputs = new Outputs(given, data.saves, data.prints, chosen.files);
      Tuning tuning = tuner.onTrial(trial -> show(trial, range)).tune(range, given.values());

      Program program = device.build(options, sources);
      Launch launch = program.kernel(kernel.name()).bind(tuning.launch().range(), given.values());
      build.print(program.report(), err());
      if (!data.saves.isEmpty() || !data.prints.isEmpty()) {
        launch.run();
        outputs.save();
      }
      if (json) {
        Json.Members summary = TuningsCommand.toJson(tuning);
        outputs.addTo(summary);
        out().println(summary);
      } else {
        out().println(TuningsCommand.toText(tuning));
        outputs.print(out());
      }
    }
  }

  private Tuner configure(Tuner tuner) {
    for (String macro : macros) {
      String[] parts = macro.split("=", 2);
      if (parts.length < 2 || parts[1].isEmpty()) {
        throw ErrorCode.INVALID_ARGUMENT.error("--try takes NAME=A,B..., not '" + macro + "'");
      }
      tuner.tryDefine(
          parts[0],
          Arrays.stream(parts[1].split(",", -1)).map(String::strip).toArray(String[]::new));
    }
    locals.forEach(size -> tuner.tryLocal(RangeFlags.sizes("--try-local", size)));
    widths.forEach(tuner::tryVectorWidth);
    rows.forEach(tuner::tryVectorRows);
    if (timeout != null) {
      tuner.timeLimit(timeout);
    }
    if (chosen.kernelName != null) {
      tuner.kernel(chosen.kernelName);
    }
    return tuner.tolerance(new Tolerance(relativeTolerance, absoluteTolerance)).leastRuns(repeat);
  }

  private void show(Trial trial, Range range) {
    trial.warnings().stream().filter(warned::add).forEach(err()::println);
    String outcome =
        switch (trial.outcome()) {
          case Trial.Timed(Duration time) -> TuningsCommand.millis(time);
          case Trial.Dropped(String reason) ->
              "dropped: " + (build.verbose ? reason : reason.lines().findFirst().orElse(""));
        };
    err()
        .printf(
            Locale.ROOT,
            "[%d/%d] %s: %s%n",
            trial.number(),
            trial.count(),
            trial.settings().describe(range.dimensions()),
            outcome);
  }
}
