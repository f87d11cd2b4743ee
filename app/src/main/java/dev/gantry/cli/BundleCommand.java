package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry bundle}. */
@Command(
    name = "bundle",
    description = "Build one image for each target, and store them in one file.",
    customSynopsis = "gantry bundle FILE... [--target TARGET]... -o OUT [OPTIONS]")
final class BundleCommand extends BuildCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = TARGETS + " Default: portable for source, and its own for each binary.")
  List<String> targets = new ArrayList<>();

  @Override
  List<Path> inputs() {
    return files;
  }

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    return compiler.bundle(
        targets.stream().map(Target::parse).toList(),
        target -> emitted().orElse(target.loadableKind()),
        options,
        sources(files));
  }
}
