package dev.gantry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Variant;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.KeyedLock;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.Specializer;
import dev.gantry.ports.SymbolResolver;
import java.util.List;
import java.util.Map;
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
    if (sources.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a program needs at least one source");
    }
    this.session = session;
    this.pipeline = pipeline;
    this.symbols = symbols;
    request = new BuildRequest(session.target(), options, null);
    recorder = new BuildRecorder();
    specializer = session.specializer().orElse(null);
    Set<ImageKind> goals =
        specializer == null
            ? session.loads()
            : pipeline.kindsBeforeCodeGeneration(session.target());
    image =
        pipeline.build(sources.stream().map(Source::toImage).toList(), goals, request, recorder);
    requireResolved();
    whole = specializer == null ? session.load(image, symbols) : null;
  }

  String name() {
    return image.name();
  }

  List<KernelSignature> kernels() {
    return image.kernels();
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
    String undefined =
        image.imports().stream()
            .filter(needed -> symbols.resolve(needed.symbol()).isEmpty())
            .map(
                needed ->
                    "undefined symbol '" + needed.displayName() + "', used in " + needed.file())
            .collect(joining("\n"));
    if (!undefined.isEmpty()) {
      throw ErrorCode.LINK_FAILED.error(undefined);
    }
  }
}
