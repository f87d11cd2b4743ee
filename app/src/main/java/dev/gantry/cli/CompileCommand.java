package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.Gantry;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gantry compile}. */
@Command(
    name = "compile",
    description = "Compile for a target. Without --emit, the extension of OUT decides the form.",
    customSynopsis = "gantry compile FILE... --target TARGET [--emit KIND] -o OUT [OPTIONS]")
final class CompileCommand extends OneTargetCommand {

  @Option(
      names = {"--check", "--validate"},
      description = "Only check that the inputs compile; write nothing.")
  boolean checkOnly;

  @Override
  public void run() {
    if (!checkOnly) {
      super.run();
      return;
    }
    try (Gantry gantry = main().open()) {
      Source[] sources = sources(files);
      BuildReport report =
          gantry.compiler().validate(target(gantry.compiler(), sources), options(), sources);
      report.warnings().forEach(err()::println);
      build.print(report, err());
    }
  }

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    ImageKind kind =
        outputKind()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "the name " + output() + " does not say what to write; add --emit KIND"));
    Source[] sources = sources(files);
    return compiler.compile(target(compiler, sources), kind, options, sources);
  }
}
