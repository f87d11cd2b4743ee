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

/** {@code gantry link}. */
@Command(
    name = "link",
    description = "Link sources and binaries into one binary, with no symbol left undefined.",
    customSynopsis = "gantry link FILE... --target TARGET -o OUT [OPTIONS]")
final class LinkCommand extends BuildCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(names = "--target", paramLabel = "TARGET", description = TARGETS + " Default: host.")
  String target = Target.HOST.toString();

  @Override
  List<Path> inputs() {
    return files;
  }

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    Target machine = Target.parse(target);
    return compiler.link(
        machine, outputKind().orElse(machine.finishedKind()), options, sources(files));
  }
}
