package dev.gantry;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what a file holds, through the installed inspectors or by compiling it. */
record Inspections(Set<Inspector> inspectors, TargetBuilds builds, Lifetime lifetime) {
  Inspection of(Source source, BuildOptions options) {
    List<Inspection> images =
        Bundle.in(source).stream()
            .flatMap(bundle -> bundle.entries().stream())
            .map(
                entry -> {
                  Inspection inside = of(entry.toSource(source.name()), options);
                  return new Inspection(
                      inside.image().withTarget(entry.target()),
                      inside.resources(),
                      entry.properties(),
                      List.of());
                })
            .toList();
    Image image = Binaries.toImage(source);
    BuildContext context = BuildContext.silent(new BuildRequest(Target.PORTABLE, options, null));
    Inspection own =
        lifetime
            .use(
                () ->
                    inspectors.stream()
                        .flatMap(inspector -> inspector.inspect(image, context).stream())
                        .max(Comparator.comparingInt(each -> each.image().kernels().size())))
            .orElseGet(() -> Inspection.of(withSymbolsOfSource(image, source, options), Map.of()));
    Image found = own.image();
    return new Inspection(
        found.withSymbols(
            found.kernels().stream().map(KernelSignature::declared).toList(),
            found.imports(),
            found.exports()),
        own.resources(),
        Map.of(),
        images);
  }

  private Image withSymbolsOfSource(Image image, Source source, BuildOptions options) {
    Target target = source.kind().equals(ImageKind.C) ? Target.HOST : Target.PORTABLE;
    if (!builds.pipeline().reaches(source.kind(), Set.of(ImageKind.LINKED_BITCODE), target)) {
      return image;
    }
    Image program =
        builds.build(
            target,
            Set.of(ImageKind.LINKED_BITCODE),
            options,
            List.of(source),
            new BuildRecorder());
    return image.withSymbols(program.kernels(), program.imports(), program.exports());
  }
}
