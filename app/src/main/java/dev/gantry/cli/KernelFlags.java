package dev.gantry.cli;

import dev.gantry.Gantry;
import dev.gantry.domain.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which kernel runs, and where. */
final class KernelFlags {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = BuildCommand.INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description = "The kernel, if there are several.")
  @Nullable String kernelName;

  @Option(names = "--device", paramLabel = "ID", description = "Where to run. Default: cpu.")
  String deviceId = "cpu";

  Source[] sources(Gantry gantry) {
    return files.stream().map(gantry::read).toArray(Source[]::new);
  }
}
