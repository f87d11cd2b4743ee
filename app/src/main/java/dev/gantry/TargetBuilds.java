package dev.gantry;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.Inputs;
import dev.gantry.pipeline.Pipeline;
import java.util.List;
import java.util.Set;

/** Runs the pipeline for a target that is named, and needs no device. */
record TargetBuilds(Pipeline pipeline, Lifetime lifetime) {
  Bundle.Entry entryFor(
      Target target,
      ImageKind kind,
      BuildOptions options,
      List<Source> sources,
      BuildRecorder recorder) {
    if (Set.of(ImageKind.TARGET_IR, ImageKind.ASSEMBLY).contains(kind)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a bundle holds binaries, PTX or bitcode, and not " + kind);
    }
    Image image = linked(target, kind, options, sources, recorder);
    return Bundle.Entry.of(
        image,
        target.family() == Target.Family.CPU && image.target() != null ? image.target() : target,
        options.portable());
  }

  /** A shared library takes what it lacks from other libraries, which its linker has checked. */
  Image linked(
      Target target,
      ImageKind kind,
      BuildOptions options,
      List<Source> sources,
      BuildRecorder recorder) {
    Image image = build(target, Set.of(kind), options, sources, recorder);
    if (!image.imports().isEmpty()
        && !kind.equals(ImageKind.SHARED_LIBRARY)
        && !kind.equals(ImageKind.CUBIN)
        && !kind.equals(ImageKind.HSACO)) {
      throw Image.Import.undefined(image.imports());
    }
    return image;
  }

  Image build(
      Target target,
      Set<ImageKind> goals,
      BuildOptions options,
      List<Source> sources,
      BuildRecorder recorder) {
    List<Image> inputs =
        Inputs.toImages(
            sources,
            "target " + target,
            entry -> entry.target().isSameProcessor(target) ? Fit.EXACT : Fit.NONE);
    for (Image input : inputs) {
      Target built = input.target();
      if (built != null && !built.architecture().equals(target.architecture())) {
        throw ErrorCode.LINK_FAILED.error(
            input.name()
                + " is for "
                + built.architecture()
                + ", and cannot be built for "
                + target);
      }
    }
    return lifetime.use(
        () -> pipeline.build(inputs, goals, new BuildRequest(target, options, null), recorder));
  }
}
