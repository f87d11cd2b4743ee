package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import picocli.CommandLine.Command;

/** {@code gantry link}. */
@Command(
    name = "link",
    description = "Link sources and binaries into one binary, with no symbol left undefined.",
    customSynopsis = "gantry link FILE... --target TARGET -o OUT [OPTIONS]")
final class LinkCommand extends OneTargetCommand {

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    Source[] sources = sources(files);
    Target machine = target(compiler, sources);
    return compiler.link(machine, outputKind().orElse(machine.finishedKind()), options, sources);
  }
}
