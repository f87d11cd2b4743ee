package dev.gantry;

import dev.gantry.aot.OffloadModules;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.TargetInfo;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.TargetCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Compiles, links and bundles ahead of time, for any target and with no device present. It comes
 * from {@link Gantry#compiler}.
 */
public final class Compiler {
  private final TargetBuilds builds;
  private final Inspections inspections;
  private final Set<TargetCatalog> catalogs;
  private final Lifetime lifetime;

  Compiler(
      Pipeline pipeline,
      Set<Inspector> inspectors,
      Set<TargetCatalog> catalogs,
      Lifetime lifetime) {
    builds = new TargetBuilds(pipeline, lifetime);
    inspections = new Inspections(inspectors, builds, lifetime);
    this.catalogs = catalogs;
    this.lifetime = lifetime;
  }

  /** Compiles sources to one output. IR, an object or PTX may leave symbols for a later link. */
  public Artifact compile(Target target, ImageKind kind, BuildOptions options, Source... sources) {
    var recorder = new BuildRecorder();
    return new Artifact(
        builds.build(target, Set.of(kind), options, List.of(sources), recorder), recorder.report());
  }

  /**
   * Compiles and links sources and binaries to one output, in which every symbol must be defined.
   */
  public Artifact link(Target target, ImageKind kind, BuildOptions options, Source... sources) {
    var recorder = new BuildRecorder();
    return new Artifact(
        builds.linked(target, kind, options, List.of(sources), recorder), recorder.report());
  }

  /** Checks that sources compile and merge, without generating code. */
  public BuildReport validate(Target target, BuildOptions options, Source... sources) {
    var recorder = new BuildRecorder();
    if (target.family() != Target.Family.PORTABLE) {
      describe(target);
    }
    builds.build(target, Set.of(ImageKind.LINKED_BITCODE), options, List.of(sources), recorder);
    return recorder.report();
  }

  /** Links sources for each target, in the form that its devices load, and bundles the results. */
  public Artifact bundle(List<Target> targets, BuildOptions options, Source... sources) {
    return bundle(targets, Target::loadableKind, options, sources);
  }

  /**
   * Does the same with a choice of form. With no targets, each ready-made binary is bundled for its
   * own, and the other inputs together as portable IR.
   */
  public Artifact bundle(
      List<Target> targets,
      Function<Target, ImageKind> kindFor,
      BuildOptions options,
      Source... sources) {
    var recorder = new BuildRecorder();
    List<Bundle.Entry> entries = new ArrayList<>();
    List<Source> common = new ArrayList<>();
    for (Source source : sources) {
      if (targets.isEmpty() && source.kind().equals(ImageKind.BUNDLE)) {
        entries.addAll(Bundle.read(source).entries());
      } else if (targets.isEmpty() && Binaries.isCompiled(source.kind())) {
        Image image = inspect(source).image();
        entries.add(
            Bundle.Entry.of(
                image,
                Optional.ofNullable(image.target())
                    .orElseThrow(
                        () ->
                            ErrorCode.BAD_FILE.error("cannot tell the target of " + source.name())),
                Map.of()));
      } else {
        common.add(source);
      }
    }
    for (Target target :
        targets.isEmpty() && (entries.isEmpty() || !common.isEmpty())
            ? List.of(Target.PORTABLE)
            : targets.stream().distinct().toList()) {
      entries.add(builds.entryFor(target, kindFor.apply(target), options, common, recorder));
    }
    return new Artifact(
        Image.of("bundle", ImageKind.BUNDLE, new Bundle(entries).toBytes()), recorder.report());
  }

  /**
   * Compiles a host module with a bundle in its {@code .llvm.offloading} section, as clang embeds
   * one.
   */
  public Artifact embed(
      Source bundle, Target host, ImageKind kind, BuildOptions options, Source... hostModule) {
    return compile(
        host,
        kind,
        options,
        Stream.concat(
                Stream.of(hostModule), Stream.of(OffloadModules.embedding(Bundle.read(bundle))))
            .toArray(Source[]::new));
  }

  /**
   * Makes the host code that registers a bundle's images with OpenMP's offload runtime as a program
   * starts, together with an optional host module. Bitcode in the bundle is compiled first.
   *
   * @param devices the targets that portable IR is compiled for
   */
  public Artifact wrap(
      Source bundle,
      List<Target> devices,
      ImageKind kind,
      BuildOptions options,
      Source... hostModule) {
    var recorder = new BuildRecorder();
    List<Bundle.Entry> images =
        new OffloadImages(builds, inspections, options, recorder).of(bundle, devices);
    Source registration = OffloadModules.registering(images, recorder::warn);
    List<Source> inputs = Stream.concat(Stream.of(hostModule), Stream.of(registration)).toList();
    return new Artifact(
        builds.build(Target.HOST, Set.of(kind), options.withoutOffloadEntries(), inputs, recorder),
        recorder.report());
  }

  /**
   * Reads what a file holds. Source is compiled as far as it takes to know its kernels and symbols.
   */
  public Inspection inspect(Source source) {
    return inspect(source, BuildOptions.defaults());
  }

  public Inspection inspect(Source source, BuildOptions options) {
    return inspections.of(source, options);
  }

  /** Returns the names and versions of the installed code generators. */
  public List<String> versions() {
    return catalogs.stream().map(TargetCatalog::version).toList();
  }

  /** Returns each architecture that code can be generated for, with a description. */
  public Map<String, String> architectures() {
    Map<String, String> all = new TreeMap<>();
    catalogs.forEach(catalog -> all.putAll(lifetime.use(catalog::architectures)));
    return all;
  }

  /** Returns a target's processors, features, vector width and intrinsics. */
  public TargetInfo describe(Target target) {
    return lifetime
        .use(
            () ->
                catalogs.stream().flatMap(catalog -> catalog.describe(target).stream()).findFirst())
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "no installed back end generates code for target " + target));
  }
}
