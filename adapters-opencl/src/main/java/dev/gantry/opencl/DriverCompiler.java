package dev.gantry.opencl;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.opencl.DriverProgram.Unit;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Linker;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Has an open device's driver build OpenCL C. As a step of the pipeline, its binary is cached. */
final class DriverCompiler implements Linker {
  /** A {@link StoredProgram}. */
  static final ImageKind PROGRAM = new ImageKind("OpenCL program");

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

  @Override
  public Image link(List<Image> inputs, BuildContext context) {
    DriverContext driver = runtime.sessionFor(context.request().target()).context();
    return CompilerThread.call(
        Image.names(inputs),
        context.request().options().timeLimit(),
        () -> buildWithFolders(driver, inputs, context));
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
