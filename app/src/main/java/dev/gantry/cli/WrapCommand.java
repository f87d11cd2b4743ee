package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry wrap}. */
@Command(
    name = "wrap",
    description =
        "Make a host object that registers a bundle's images with OpenMP's offload runtime.",
    customSynopsis = "gantry wrap BUNDLE [--host MODULE] -o OUT.o [OPTIONS]")
final class WrapCommand extends BuildCommand {
  @Parameters(paramLabel = "BUNDLE", description = "A bundle, or an object that holds one.")
  Path bundle = Path.of("");

  @Option(
      names = "--host",
      paramLabel = "MODULE",
      description = "Host code to compile into the same object: C, IR or bitcode.")
  List<Path> hostModules = new ArrayList<>();

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = "A device to compile portable IR for. Default: host.")
  List<String> targets = new ArrayList<>();

  @Option(
      names = "--embed-only",
      description = "Only put the bundle in the .llvm.offloading section, for a later link.")
  boolean embedOnly;

  @Override
  List<Path> inputs() {
    return Stream.concat(Stream.of(bundle), hostModules.stream()).toList();
  }

  @Override
  Artifact build(Compiler compiler, BuildOptions options) {
    ImageKind kind = outputKind().orElse(ImageKind.OBJECT);
    return embedOnly
        ? compiler.embed(Source.of(bundle), Target.HOST, kind, options, sources(hostModules))
        : compiler.wrap(
            Source.of(bundle),
            targets.isEmpty() ? List.of(Target.HOST) : targets.stream().map(Target::parse).toList(),
            kind,
            options,
            sources(hostModules));
  }
}
