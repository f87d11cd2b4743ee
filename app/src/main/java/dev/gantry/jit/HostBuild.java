package dev.gantry.jit;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.Inputs;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.HostLoader;
import java.util.List;
import java.util.Set;

/** Builds one module's sources for this process, in whichever form is asked for. */
final class HostBuild {
  private final Pipeline pipeline;
  private final HostLoader loader;
  private final List<Source> sources;
  private final BuildRequest request;
  private final BuildRecorder recorder = new BuildRecorder();

  HostBuild(Pipeline pipeline, HostLoader loader, List<Source> sources, BuildOptions options) {
    this.pipeline = pipeline;
    this.loader = loader;
    this.sources = sources;
    request = new BuildRequest(Target.HOST, options, null);
  }

  Image toLoadable() {
    return pipeline.build(inputs(), Set.of(loader.loads()), request, recorder);
  }

  String toText(ImageKind kind) {
    return pipeline.build(inputs(), Set.of(kind), request, new BuildRecorder()).content().text();
  }

  BuildReport report() {
    return recorder.report();
  }

  private List<Image> inputs() {
    List<Image> inputs =
        Inputs.toImages(
            sources,
            "this process",
            entry ->
                pipeline.reaches(entry.kind(), Set.of(loader.loads()), Target.HOST)
                    ? loader.fit(entry.target())
                    : Fit.NONE);
    for (Image input : inputs) {
      if (input.target() != null && loader.fit(input.target()) == Fit.NONE) {
        throw ErrorCode.LINK_FAILED.error(
            input.name()
                + " was built for "
                + input.target().withoutFeatures()
                + ", and cannot run on this machine");
      }
    }
    return inputs;
  }
}
