package dev.gantry.pipeline;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.route.RoutePlanner;
import dev.gantry.plugin.PluginLibraries;
import dev.gantry.ports.BitcodePass;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Cache;
import dev.gantry.ports.CodeGenerator;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.Linker;
import dev.gantry.ports.PipelinePass;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.RuntimeLibrary;
import dev.gantry.ports.Step;
import dev.gantry.profile.Activity;
import dev.gantry.profile.Profiler;
import dev.gantry.profile.Timeline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes inputs of any kinds to one image of a wanted kind, by the steps that the back ends offer.
 */
@Singleton
public final class Pipeline {
  private final List<Step> steps;
  private final Set<PipelinePass> passes;
  private final Set<RuntimeLibrary> runtimeLibraries;
  private final PluginLibraries nativeLibraries;
  private final Timeline timeline;
  private final StepCache cache;

  @Inject
  Pipeline(
      Set<Step> steps,
      Set<PipelinePass> passes,
      Set<RuntimeLibrary> runtimeLibraries,
      PluginLibraries nativeLibraries,
      Profiler profiler,
      Cache cache) {
    // A linker is the longer way for one input, so a route takes it only where nothing else leads.
    this.steps = steps.stream().sorted(Comparator.comparing(Linker.class::isInstance)).toList();
    this.passes = passes;
    timeline = profiler.timeline();
    this.runtimeLibraries = runtimeLibraries;
    this.nativeLibraries = nativeLibraries;
    this.cache = new StepCache(cache);
  }

  /** Returns the kinds at which a build can pause, to generate code for each variant later. */
  public Set<ImageKind> kindsBeforeCodeGeneration(Target target) {
    return stepsFor(target).stream()
        .filter(CodeGenerator.class::isInstance)
        .flatMap(step -> step.accepts().stream())
        .collect(Collectors.toSet());
  }

  public boolean reaches(ImageKind from, Set<ImageKind> goals, Target target) {
    return new RoutePlanner<>(stepsFor(target)).plan(from, goals).isPresent();
  }

  /**
   * Always advances the inputs with furthest to go, so that all are ready when a step joins them.
   */
  public Image build(
      List<Image> inputs, Set<ImageKind> goals, BuildRequest request, BuildRecorder recorder) {
    var build = new Build(withAdditions(request), recorder);
    var planner = new RoutePlanner<>(stepsFor(request.target()));
    Function<Image, List<Step>> route =
        image ->
            planner
                .plan(image.kind(), goals)
                .orElseThrow(
                    () ->
                        ErrorCode.UNSUPPORTED.error(
                            image.name()
                                + ": no installed back end makes "
                                + goals.stream()
                                    .map(ImageKind::name)
                                    .sorted()
                                    .collect(joining(" or "))
                                + (goals.isEmpty() ? "code" : "")
                                + " from "
                                + image.kind()
                                + " for target "
                                + request.target()));
    List<Image> images = inputs;
    while (true) {
      List<Step> longest =
          images.stream().map(route).max(Comparator.comparingInt(List::size)).orElseThrow();
      if (longest.isEmpty()) {
        return PostProcessor.single(
            images,
            "no installed back end joins them as "
                + images.getFirst().kind()
                + " for "
                + request.target()
                + ", so link to a finished binary, or link their sources");
      }
      Step step = longest.getFirst();
      Map<Boolean, List<Image>> ready =
          images.stream()
              .collect(Collectors.partitioningBy(image -> route.apply(image).indexOf(step) == 0));
      images =
          Stream.concat(
                  build.advance(step, ready.getOrDefault(true, List.of())).stream(),
                  ready.getOrDefault(false, List.of()).stream())
              .toList();
    }
  }

  private List<Step> stepsFor(Target target) {
    return steps.stream().filter(step -> step.supports(target)).toList();
  }

  /** The back ends' passes and library folders become options, and so part of every cache key. */
  private BuildRequest withAdditions(BuildRequest request) {
    BuildOptions given = nativeLibraries.withDirectories(request.options());
    return new BuildRequest(
        request.target(),
        given.passes().isPresent()
            ? given
            : given.withEach(
                passes, (options, pass) -> options.withPassesAt(pass.point(), pass.pipeline())),
        request.variant());
  }

  /** One run of the pipeline. */
  private final class Build {
    private final BuildRequest request;
    private final BuildRecorder recorder;
    private final Dumps dumps;

    Build(BuildRequest request, BuildRecorder recorder) {
      this.request = request;
      this.recorder = recorder;
      dumps = new Dumps(request);
    }

    List<Image> advance(Step step, List<Image> images) {
      return switch (step) {
        case FrontEnd _, CodeGenerator _, BitcodePass _ ->
            Concurrently.map(images, image -> run(step, List.of(image)));
        case Linker _ -> List.of(afterLinking(run(step, withRuntimeLibraries(step, images))));
        case PostProcessor _ ->
            List.of(
                run(
                    images.size() > 1 ? linkerInPlaceOf(step, images.getFirst().kind()) : step,
                    images));
      };
    }

    /**
     * They are compiled without the user's options. Portable IR gets them with the builtins, later.
     */
    private List<Image> withRuntimeLibraries(Step linker, List<Image> images) {
      Target target = request.target();
      if (!linker.accepts().contains(ImageKind.RUNTIME_LIBRARY)
          || target.family() == Target.Family.PORTABLE) {
        return images;
      }
      var plain =
          new BuildRequest(
              target, BuildOptions.defaults().withCache(request.options().usesCache()), null);
      return Stream.concat(
              images.stream(),
              runtimeLibraries.stream()
                  .filter(library -> library.targets().test(target))
                  .map(
                      library ->
                          build(
                              List.of(Binaries.toImage(library.source())),
                              Set.of(ImageKind.BITCODE, ImageKind.LLVM_IR),
                              plain,
                              recorder))
                  .map(ir -> ir.convertedTo(ImageKind.RUNTIME_LIBRARY, ir.content())))
          .toList();
    }

    private Step linkerInPlaceOf(Step processor, ImageKind kind) {
      return stepsFor(request.target()).stream()
          .filter(
              step ->
                  step instanceof Linker
                      && step.accepts().contains(kind)
                      && step.produces().equals(processor.produces()))
          .findFirst()
          .orElse(processor);
    }

    /** Portable IR gets its passes when it is finally built for a device. */
    private Image afterLinking(Image linked) {
      if (!linked.kind().equals(ImageKind.LINKED_BITCODE)
          || request.target().family() == Target.Family.PORTABLE) {
        return linked;
      }
      List<Step> transforms =
          stepsFor(request.target()).stream().filter(BitcodePass.class::isInstance).toList();
      if (request.options().passes().isEmpty()) {
        return transforms.stream()
            .reduce(linked, (image, pass) -> run(pass, List.of(image)), (_, last) -> last);
      }
      if (!transforms.isEmpty() || !passes.isEmpty()) {
        recorder.warn(
            "the given passes replace the pipeline, so these plugin passes are bypassed: "
                + Stream.concat(
                        transforms.stream().map(Step::name),
                        passes.stream().map(PipelinePass::name))
                    .collect(joining(", ")));
      }
      return linked;
    }

    private Image run(Step step, List<Image> inputs) {
      long bytes = inputs.stream().mapToLong(input -> input.content().size()).sum();
      return timeline.during(
          new Activity(Activity.Kind.COMPILE, step.name(), Image.names(inputs), bytes),
          () ->
              cache.run(
                  step,
                  inputs,
                  new StepRun(request, recorder, dumps),
                  context -> apply(step, inputs, context)));
    }
  }

  private static Image apply(Step step, List<Image> inputs, BuildContext context) {
    Image first = inputs.getFirst();
    Image result =
        switch (step) {
          case FrontEnd frontEnd -> frontEnd.compile(first, context);
          case Linker linker -> linker.link(inputs, context);
          case BitcodePass pass ->
              first.convertedTo(first.kind(), pass.apply(first.content(), context));
          case CodeGenerator generator -> generator.generate(first, context);
          case PostProcessor processor -> processor.process(inputs, context);
        };
    if (!result.kind().equals(step.produces())) {
      throw ErrorCode.INTERNAL.error(
          "step '"
              + step.name()
              + "' declares that it makes "
              + step.produces()
              + ", and made "
              + result.kind());
    }
    return result;
  }
}
