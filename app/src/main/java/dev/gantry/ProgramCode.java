package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.Inputs;
import dev.gantry.pipeline.KeyedLock;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.Specializer;
import dev.gantry.ports.SymbolResolver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A program's code on its device: one module, or one for each variant that launches have asked for.
 */
final class ProgramCode {
  /** Once a kernel has this many variants, other launches use the one that suits them all. */
  private static final int MAX_VARIANTS = 12;

  private final DeviceSession session;
  private final Pipeline pipeline;
  private final SymbolResolver symbols;
  private final BuildRequest request;
  private final BuildRecorder recorder;
  private final Image image;
  private final @Nullable Specializer specializer;
  private final @Nullable DeviceModule whole;
  private final Map<Variant, DeviceModule> variants = new ConcurrentHashMap<>();
  private final KeyedLock<String> compiling = new KeyedLock<>();

  ProgramCode(
      DeviceSession session,
      Pipeline pipeline,
      SymbolResolver symbols,
      BuildOptions options,
      List<Source> sources) {
    this.session = session;
    this.pipeline = pipeline;
    this.symbols = symbols;
    Target target = session.targetFor(sources);
    request = new BuildRequest(target, options, null);
    recorder = new BuildRecorder();
    List<Image> inputs =
        Inputs.toImages(
            sources.stream().map(ProgramCode::unwrapped).toList(),
            "this device",
            entry ->
                pipeline.reaches(entry.kind(), session.loads(), target)
                    ? session.fit(entry.target())
                    : Fit.NONE);
    inputs.forEach(this::requireFit);
    Set<ImageKind> beforeCode = pipeline.kindsBeforeCodeGeneration(target);
    specializer =
        session
            .specializer()
            .filter(
                _ ->
                    inputs.stream()
                        .allMatch(input -> pipeline.reaches(input.kind(), beforeCode, target)))
            .orElse(null);
    image =
        pipeline.build(
            inputs, specializer == null ? session.loads() : beforeCode, request, recorder);
    requireFit(image);
    if (specializer != null) {
      requireResolved();
    }
    whole = specializer == null ? session.load(image, symbols) : null;
  }

  /** A host object that embeds a bundle stands for that bundle. */
  private static Source unwrapped(Source source) {
    return source.kind().equals(ImageKind.BUNDLE)
        ? source
        : Bundle.in(source).map(bundle -> bundle.toSource(source.name())).orElse(source);
  }

  private void requireFit(Image input) {
    Target built = input.target();
    if (built != null && session.fit(built) == Fit.NONE) {
      throw ErrorCode.UNSUPPORTED.error(
          input.name()
              + " was built for "
              + built.withoutFeatures()
              + ", and this device cannot run that code; build it for this device, or as portable"
              + " IR");
    }
  }

  String name() {
    return image.name();
  }

  List<KernelSignature> kernels() {
    return whole == null ? image.kernels() : whole.kernels().orElseGet(image::kernels);
  }

  OptionalLong maxGroupSize(KernelSignature kernel) {
    return whole == null ? OptionalLong.empty() : whole.maxGroupSize(kernel);
  }

  Optional<DeviceMemory> global(String name) {
    return whole == null ? Optional.empty() : whole.global(name);
  }

  BuildRecorder recorder() {
    return recorder;
  }

  BuildReport report() {
    return recorder.report();
  }

  DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    DeviceModule module =
        whole != null
            ? whole
            : moduleFor(requireNonNull(specializer).variantFor(kernel, range, arguments));
    return module.prepare(kernel, range, arguments);
  }

  void unload() {
    variants.values().forEach(DeviceModule::close);
    if (whole != null) {
      whole.close();
    }
  }

  private DeviceModule moduleFor(Variant wanted) {
    DeviceModule loaded = variants.get(wanted);
    return loaded != null
        ? loaded
        : compiling.with(
            wanted.kernel(),
            () -> {
              boolean room =
                  variants.containsKey(wanted)
                      || variants.keySet().stream()
                              .filter(other -> other.kernel().equals(wanted.kernel()))
                              .count()
                          < MAX_VARIANTS;
              Variant variant = room ? wanted : Variant.general(wanted.kernel());
              DeviceModule module = variants.get(variant);
              if (module == null) {
                module =
                    session.load(
                        pipeline.build(
                            List.of(image),
                            session.loads(),
                            request.withVariant(variant),
                            recorder),
                        symbols);
                variants.put(variant, module);
              }
              return module;
            });
  }

  private void requireResolved() {
    List<Image.Import> undefined =
        image.imports().stream()
            .filter(needed -> symbols.resolve(needed.symbol()).isEmpty())
            .toList();
    if (!undefined.isEmpty()) {
      throw Image.Import.undefined(undefined);
    }
  }
}
