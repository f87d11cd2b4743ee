package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.Gantry;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry compile}. */
@Command(
    name = "compile",
    description = "Compile for a target. Without --emit, the extension of OUT decides the form.",
    customSynopsis = "gantry compile FILE... --target TARGET [--emit KIND] -o OUT [OPTIONS]")
final class CompileCommand extends BuildCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(names = "--target", paramLabel = "TARGET", description = TARGETS + " Default: host.")
  String target = Target.HOST.toString();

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
      BuildReport report =
          gantry.compiler().validate(Target.parse(target), options(), sources(files));
      report.warnings().forEach(err()::println);
      build.print(report, err());
    }
  }

  @Override
  List<Path> inputs() {
    return files;
  }

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    ImageKind kind =
        outputKind()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "the name " + output() + " does not say what to write; add --emit KIND"));
    return compiler.compile(Target.parse(target), kind, options, sources(files));
  }
}
