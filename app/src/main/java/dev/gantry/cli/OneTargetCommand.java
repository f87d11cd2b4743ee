package dev.gantry.cli;

import dev.gantry.Compiler;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Binaries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that builds some files for one target. */
abstract class OneTargetCommand extends BuildCommand {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = INPUTS)
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = TARGETS + " Default: the GPU that an input was built for, or else host.")
  @Nullable String target;

  @Override
  final List<Path> inputs() {
    return files;
  }

  final Target target(Compiler compiler, Source[] sources) {
    if (target != null) {
      return Target.parse(target);
    }
    return Stream.of(sources)
        .filter(
            source -> Binaries.isCompiled(source.kind()) || source.kind().equals(ImageKind.BITCODE))
        .flatMap(source -> Stream.ofNullable(compiler.inspect(source).image().target()))
        .filter(built -> built.isGpu() && !built.cpu().isEmpty())
        .findFirst()
        .orElse(Target.HOST);
  }
}
