package dev.gantry.cli;

import dev.gantry.Gantry;
import dev.gantry.domain.Image;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelNames;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry inspect}. */
@Command(
    name = "inspect",
    description = "Show a file's kind, target, kernels, resources and symbols.",
    customSynopsis = "gantry inspect FILE [--json] [OPTIONS]")
final class InspectCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = BuildCommand.INPUTS)
  Path file = Path.of("");

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Mixin BuildFlags build = new BuildFlags();

  @Override
  public void run() {
    try (Gantry gantry = main().open()) {
      Inspection inspection = gantry.compiler().inspect(gantry.read(file), build.toOptions());
      if (json) {
        out().println(toJson(inspection));
      } else {
        print(inspection, "");
      }
    }
  }

  private void print(Inspection inspection, String indent) {
    Image image = inspection.image();
    out()
        .println(
            indent
                + image.name()
                + ": "
                + image.kind()
                + Optional.ofNullable(image.target())
                    .map(target -> " for " + target.withoutFeatures())
                    .orElse(""));
    for (String kernel : kernelNames(inspection)) {
      out()
          .println(
              indent
                  + "  kernel "
                  + signatureOf(kernel, image).map(KernelSignature::toString).orElse(kernel));
      inspection
          .resources()
          .getOrDefault(KernelNames.symbol(kernel), Map.of())
          .forEach((resource, count) -> out().println(indent + "    " + resource + ": " + count));
    }
    image
        .exports()
        .forEach(
            export ->
                out()
                    .println(
                        indent
                            + "  defines "
                            + (export.type() == null
                                ? export.name()
                                : export.type().declare(export.name()))));
    image.imports().forEach(needed -> out().println(indent + "  needs " + needed.symbol()));
    inspection.images().forEach(inside -> print(inside, indent + "  "));
  }

  private static Json.Members toJson(Inspection inspection) {
    Image image = inspection.image();
    Optional<Target> target = Optional.ofNullable(image.target());
    Json.Members members =
        new Json.Members()
            .add("kind", image.kind().name())
            .add("bytes", image.content().size())
            .add("target", target.map(known -> known.withoutFeatures().toString()).orElse(null))
            .add("triple", target.map(Target::triple).orElse(null))
            .add(
                "kernels",
                kernelNames(inspection).stream().map(kernel -> toJson(kernel, inspection)).toList())
            .add(
                "symbols",
                Stream.concat(
                        image.exports().stream()
                            .map(
                                export ->
                                    new Json.Members()
                                        .add("name", export.name())
                                        .add("defined", true)
                                        .add("function", export.isFunction())),
                        image.imports().stream()
                            .map(
                                needed ->
                                    new Json.Members()
                                        .add("name", needed.symbol())
                                        .add("defined", false)))
                    .toList());
    if (!inspection.properties().isEmpty()) {
      members.add("properties", inspection.properties());
    }
    return inspection.images().isEmpty()
        ? members
        : members.add("images", inspection.images().stream().map(InspectCommand::toJson).toList());
  }

  private static Json.Members toJson(String kernel, Inspection inspection) {
    return new Json.Members()
        .add("name", kernel)
        .add(
            "parameters",
            signatureOf(kernel, inspection.image())
                .map(
                    signature ->
                        signature.parameters().stream()
                            .map(
                                parameter ->
                                    new Json.Members()
                                        .add("name", parameter.name())
                                        .add("type", parameter.typeName()))
                            .toList())
                .orElse(null))
        .add(
            "resources", inspection.resources().getOrDefault(KernelNames.symbol(kernel), Map.of()));
  }

  /** A binary that was made elsewhere may name a kernel and not describe its parameters. */
  private static List<String> kernelNames(Inspection inspection) {
    Map<String, String> bySymbol = new LinkedHashMap<>();
    inspection.image().kernels().forEach(kernel -> bySymbol.put(kernel.symbol(), kernel.name()));
    inspection.resources().keySet().forEach(symbol -> bySymbol.putIfAbsent(symbol, symbol));
    return List.copyOf(bySymbol.values());
  }

  private static Optional<KernelSignature> signatureOf(String kernel, Image image) {
    return image.kernels().stream()
        .filter(signature -> signature.name().equals(kernel))
        .findFirst();
  }
}
