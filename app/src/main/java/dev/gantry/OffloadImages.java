package dev.gantry;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.pipeline.BuildRecorder;
import java.util.ArrayList;
import java.util.List;

/** Turns the entries of a bundle into the finished images that OpenMP's runtime loads. */
record OffloadImages(
    TargetBuilds builds, Inspections inspections, BuildOptions options, BuildRecorder recorder) {
  /** Portable IR is compiled for each of the devices that has no entry of its own. */
  List<Bundle.Entry> of(Source bundle, List<Target> devices) {
    List<Bundle.Entry> stored = Bundle.read(bundle).entries();
    List<Bundle.Entry> images = new ArrayList<>();
    for (Bundle.Entry entry : stored) {
      Source source = entry.toSource(bundle.name());
      if (Bundle.isPortable(entry)) {
        BuildOptions wrapped = withEveryKernel(entry, source);
        devices.stream()
            .filter(
                device ->
                    stored.stream().noneMatch(other -> other.target().isSameProcessor(device)))
            .forEach(device -> images.add(finished(source, device, wrapped)));
      } else if (entry.kind().equals(ImageKind.BITCODE) || entry.kind().equals(ImageKind.OBJECT)) {
        boolean forHost = entry.target().architecture().equals(Target.HOST.architecture());
        images.add(finished(source, forHost ? Target.HOST : entry.target(), options));
      } else {
        images.add(entry);
      }
    }
    return images;
  }

  private BuildOptions withEveryKernel(Bundle.Entry entry, Source source) {
    List<KernelSignature> kernels =
        inspections.of(source, BuildOptions.defaults()).image().kernels();
    return options
        .withEach(
            kernels.stream().map(KernelSignature::name).toList(), BuildOptions::withOffloadEntry)
        .withEach(
            BuildOptions.fromMap(entry.options()).offloadEntries(), BuildOptions::withOffloadEntry);
  }

  private Bundle.Entry finished(Source source, Target device, BuildOptions chosen) {
    return builds.entryFor(device, device.finishedKind(), chosen, List.of(source), recorder);
  }
}
