package dev.gantry.opencl;

import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.opencl.DriverProgram.Unit;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Linker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Has an open device's driver build OpenCL C. As a step of the pipeline, its binary is cached. */
final class DriverCompiler implements Linker {
  /** A {@link StoredProgram}. */
  static final ImageKind PROGRAM = new ImageKind("OpenCL program");

  /** A driver's compiler recurses on the stack of the thread that calls it. */
  private static final long STACK_BYTES = 512L << 20;

  private final OpenClRuntime runtime;

  @Inject
  DriverCompiler(OpenClRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  public String name() {
    return "opencl-driver";
  }

  /** The target names the driver and its version. */
  @Override
  public String version() {
    return "1";
  }

  @Override
  public boolean supports(Target target) {
    return target.triple().equals(OpenClRuntime.ID);
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.OPENCL_C);
  }

  @Override
  public ImageKind produces() {
    return PROGRAM;
  }

  /** A driver cannot be stopped, so one that takes too long is left to finish on its own thread. */
  @Override
  public Image link(List<Image> inputs, BuildContext context) {
    DriverContext driver = runtime.sessionFor(context.request().target()).context();
    Duration limit = context.request().options().timeLimit();
    var build =
        new FutureTask<>(
            () -> SignalHandlers.keptDuring(() -> buildWithFolders(driver, inputs, context)));
    Thread.ofPlatform().name("gantry-opencl-build").daemon().stackSize(STACK_BYTES).start(build);
    try {
      return build.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw Handles.unchecked(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw ErrorCode.BUILD_TIMED_OUT.error(
          "the OpenCL driver took over " + limit.toMillis() + " ms to build " + Image.names(inputs),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error(
          "the build of " + Image.names(inputs) + " was interrupted", e);
    }
  }

  private static Image buildWithFolders(
      DriverContext driver, List<Image> inputs, BuildContext context) {
    var names = new FolderNames();
    try (names) {
      return build(driver, inputs, names, context);
    } catch (GantryException e) {
      throw e.code().error(names.restoredIn(e.getMessage()), e);
    }
  }

  private static Image build(
      DriverContext driver, List<Image> inputs, FolderNames names, BuildContext context) {
    BuildOptions options = context.request().options();
    List<DriverSource> sources =
        inputs.stream().map(input -> new DriverSource(input, context)).toList();
    List<Unit> units =
        sources.stream()
            .map(source -> new Unit(source.text(), flags(options, source.folders(), names)))
            .toList();
    try (DriverProgram program = DriverProgram.ofSources(driver, Image.names(inputs), units)) {
      if (program.log().contains("warning")) {
        context.warn(names.restoredIn(program.log()));
      }
      List<KernelSignature> kernels =
          Signatures.of(
              program.createKernels(false),
              options.standard() == BuildOptions.Standard.CL1_2,
              new TypeProbe(driver, units)::resolve);
      var stored =
          new StoredProgram(program.binary(), sources.stream().anyMatch(DriverSource::mayDivide));
      return Image.linking(inputs, PROGRAM, stored.encode())
          .withTarget(context.request().target())
          .withSymbols(kernels, List.of(), List.of());
    }
  }

  private static String flags(BuildOptions options, List<Path> folders, FolderNames names) {
    var flags =
        new StringJoiner(" ").add(DriverProgram.ARGUMENT_INFO).add("-cl-std=" + options.standard());
    if (options.fastMath()) {
      flags.add("-cl-fast-relaxed-math");
    }
    if (options.optimization() == 0) {
      flags.add("-cl-opt-disable");
    }
    folders.forEach(folder -> flags.add("-I").add(names.of(folder)));
    return flags.toString();
  }
}
