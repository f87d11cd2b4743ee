package dev.gantry.opencl;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A program that is ready to launch. */
final class LoadedProgram implements DeviceModule {
  private final DriverContext context;
  private final DriverProgram program;
  private final Map<String, DriverKernel> kernels = new HashMap<>();
  private final List<KernelSignature> signatures;

  LoadedProgram(DriverContext context, Image image) {
    this.context = context;
    StoredProgram stored =
        image.kind().equals(DriverCompiler.PROGRAM)
            ? StoredProgram.decode(image.content())
            : new StoredProgram(image.content(), true);
    program =
        CompilerThread.call(
            image.name(),
            () ->
                image.kind().equals(ImageKind.SPIRV)
                    ? DriverProgram.ofSpirv(context, image.name(), stored.binary())
                    : DriverProgram.ofBinary(context, image.name(), stored.binary()));
    try {
      List<DriverKernel> all = program.createKernels(stored.mayDivide());
      all.forEach(kernel -> kernels.put(kernel.name(), kernel));
      signatures =
          image.kernels().isEmpty() ? Signatures.of(all, false, _ -> Map.of()) : image.kernels();
    } catch (RuntimeException e) {
      program.close();
      throw e;
    }
  }

  @Override
  public Optional<List<KernelSignature>> kernels() {
    return Optional.of(signatures);
  }

  @Override
  public OptionalLong maxGroupSize(KernelSignature kernel) {
    return OptionalLong.of(named(kernel).maxGroupSize());
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    return new OpenClLaunch(context, named(kernel), range, arguments);
  }

  @Override
  public void close() {
    program.close();
  }

  private DriverKernel named(KernelSignature kernel) {
    DriverKernel found = kernels.get(kernel.symbol());
    if (found == null) {
      throw ErrorCode.LINK_FAILED.error(
          "the OpenCL driver did not find kernel '" + kernel.name() + "'");
    }
    return found;
  }
}
