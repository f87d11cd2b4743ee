package dev.gantry.pipeline;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.route.RoutePlanner;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Cache;
import dev.gantry.ports.CodeGenerator;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.Linker;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.Step;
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
  private final Set<Step> steps;
  private final StepCache cache;

  @Inject
  Pipeline(Set<Step> steps, Cache cache) {
    this.steps = steps;
    this.cache = new StepCache(cache);
  }

  /** Returns the kinds at which a build can pause, to generate code for each variant later. */
  public Set<ImageKind> kindsBeforeCodeGeneration(Target target) {
    return stepsFor(target).stream()
        .filter(CodeGenerator.class::isInstance)
        .flatMap(step -> step.accepts().stream())
        .collect(Collectors.toSet());
  }

  /**
   * Always advances the inputs with furthest to go, so that all are ready when a step joins them.
   */
  public Image build(
      List<Image> inputs, Set<ImageKind> goals, BuildRequest request, BuildRecorder recorder) {
    var planner = new RoutePlanner<>(stepsFor(request.target()));
    Function<Image, List<Step>> route =
        image ->
            planner
                .plan(image.kind(), goals)
                .orElseThrow(
                    () ->
                        ErrorCode.UNSUPPORTED.error(
                            image.name()
                                + ": no installed back end compiles "
                                + image.kind()
                                + " for target "
                                + request.target()));
    var dumps = new Dumps(request);
    List<Image> images = inputs;
    while (true) {
      List<Step> longest =
          images.stream().map(route).max(Comparator.comparingInt(List::size)).orElseThrow();
      if (longest.isEmpty()) {
        break;
      }
      Step step = longest.getFirst();
      Map<Boolean, List<Image>> ready =
          images.stream()
              .collect(Collectors.partitioningBy(image -> route.apply(image).indexOf(step) == 0));
      Stream<Image> made =
          batches(step, ready.getOrDefault(true, List.of())).stream()
              .map(
                  batch ->
                      cache.run(
                          step,
                          batch,
                          new StepRun(request, recorder, dumps),
                          context -> apply(step, batch, context)));
      images = Stream.concat(made, ready.getOrDefault(false, List.of()).stream()).toList();
    }
    if (images.size() > 1) {
      throw ErrorCode.LINK_FAILED.error(
          "target "
              + request.target()
              + " takes one binary, and no installed back end links "
              + Image.names(images));
    }
    return images.getFirst();
  }

  private List<Step> stepsFor(Target target) {
    return steps.stream().filter(step -> step.supports(target)).toList();
  }

  private static List<List<Image>> batches(Step step, List<Image> images) {
    return switch (step) {
      case FrontEnd _, CodeGenerator _ -> images.stream().map(List::of).toList();
      case Linker _, PostProcessor _ -> List.of(images);
    };
  }

  private static Image apply(Step step, List<Image> inputs, BuildContext context) {
    Image result =
        switch (step) {
          case FrontEnd frontEnd -> frontEnd.compile(inputs.getFirst(), context);
          case Linker linker -> linker.link(inputs, context);
          case CodeGenerator generator -> generator.generate(inputs.getFirst(), context);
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
