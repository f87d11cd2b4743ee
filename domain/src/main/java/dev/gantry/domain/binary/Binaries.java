package dev.gantry.domain.binary;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Export;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what an input says about itself without compiling it. */
public final class Binaries {
  private static final Set<ImageKind> COMPILED =
      Set.of(
          ImageKind.OBJECT,
          ImageKind.SHARED_LIBRARY,
          ImageKind.PTX,
          ImageKind.CUBIN,
          ImageKind.HSACO,
          ImageKind.SPIRV,
          ImageKind.MSL);

  private Binaries() {}

  /** Returns a source as an image; for a binary, with its target, its kernels and its symbols. */
  public static Image toImage(Source source) {
    var image =
        new Image(
            source.name(),
            source.directory(),
            source.kind(),
            source.content(),
            null,
            List.of(),
            List.of(),
            List.of());
    return isCompiled(source.kind()) ? withManifests(withElfSymbols(image)) : image;
  }

  public static boolean isCompiled(ImageKind kind) {
    return COMPILED.contains(kind);
  }

  /** A binary may hold others as data, so only the manifests and kernels that match it count. */
  private static Image withManifests(Image image) {
    Target machine = image.target();
    List<Manifest> own =
        Manifest.findIn(image.name(), image.content()).stream()
            .filter(
                manifest ->
                    machine == null
                        || manifest.target().architecture().equals(machine.architecture()))
            .toList();
    if (own.isEmpty()) {
      return image;
    }
    Set<String> symbols = image.exports().stream().map(Export::name).collect(Collectors.toSet());
    List<KernelSignature> kernels =
        own.stream()
            .flatMap(manifest -> manifest.kernels().stream())
            .filter(
                kernel ->
                    machine == null
                        || symbols.contains(kernel.name())
                        || symbols.contains(kernel.symbol()))
            .distinct()
            .toList();

    String features =
        own.stream()
            .flatMap(manifest -> Stream.of(manifest.target().features().split(",", -1)))
            .filter(feature -> !feature.isEmpty())
            .distinct()
            .collect(joining(","));
    return image
        .withTarget(
            new Target(own.getFirst().target().triple(), own.getFirst().target().cpu(), features))
        .withSymbols(kernels, image.imports(), Manifest.retyped(image.exports(), own));
  }

  private static Image withElfSymbols(Image image) {
    return ElfFile.read(image.name(), image.content())
        .map(
            elf -> {
              List<ElfFile.Symbol> symbols =
                  elf.symbols().stream()
                      .filter(symbol -> symbol.global() && !symbol.name().isEmpty())
                      .toList();
              Image described =
                  image.withSymbols(
                      List.of(),
                      symbols.stream()
                          .filter(symbol -> !symbol.defined() && !symbol.weak())
                          .map(
                              symbol ->
                                  new Image.Import(symbol.name(), symbol.name(), image.name()))
                          .toList(),
                      symbols.stream()
                          .filter(symbol -> symbol.defined() && !symbol.hidden())
                          .map(symbol -> new Export(symbol.name(), symbol.function(), null))
                          .toList());
              return elf.architecture()
                  .map(architecture -> described.withTarget(new Target(architecture, "", "")))
                  .orElse(described);
            })
        .orElse(image);
  }
}
