package dev.gantry.cuda;

import static java.util.stream.Collectors.joining;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.cuModuleGetGlobal;
import static org.bytedeco.cuda.global.cudart.cuModuleUnload;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.javacpp.SizeTPointer;

/** PTX, a cubin or a fat binary that the driver has loaded. */
final class CudaCode implements DeviceModule {
  private final CudaSession session;
  private final CUmod_st handle;
  private final List<KernelSignature> kernels;
  private final Map<String, CudaKernel> used = new ConcurrentHashMap<>();

  private CudaCode(CudaSession session, CUmod_st handle, List<KernelSignature> kernels) {
    this.session = session;
    this.handle = handle;
    this.kernels = kernels;
  }

  static CudaCode load(CudaSession session, Image image) {
    CUmod_st handle = ImageLoader.load(session, image);
    try {
      return new CudaCode(session, handle, Reflection.kernelsOf(session, image, handle));
    } catch (RuntimeException e) {
      session.context().call(() -> cuModuleUnload(handle));
      throw e;
    }
  }

  @Override
  public Optional<List<KernelSignature>> kernels() {
    return Optional.of(kernels);
  }

  @Override
  public OptionalLong maxGroupSize(KernelSignature kernel) {
    return OptionalLong.of(find(kernel).maxGroupSize());
  }

  @Override
  public Optional<DeviceMemory> global(String name) {
    CudaContext context = session.context();
    long[] address = new long[1];
    long size =
        Address.written(
            answer -> {
              int result =
                  context.call(
                      () ->
                          cuModuleGetGlobal(
                              address, new SizeTPointer(answer), handle, symbolOf(name)));
              if (result != CUDA_ERROR_NOT_FOUND) {
                context.check("find the variable '" + name + "'", result);
              }
            });
    return size == 0 ? Optional.empty() : Optional.of(CudaMemory.viewOf(session, address[0], size));
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    return find(kernel).prepare(range, arguments);
  }

  @Override
  public void close() {
    session.context().call(() -> cuModuleUnload(handle));
  }

  private CudaKernel find(KernelSignature kernel) {
    CudaKernel known = used.get(kernel.name());
    return known != null
        ? known
        : used.computeIfAbsent(kernel.name(), _ -> new CudaKernel(session, handle, kernel));
  }

  /** C++ mangles the name of a variable that is in a namespace. */
  private static String symbolOf(String variable) {
    return PtxAbi.identifierOf(
        variable.contains("::")
            ? Stream.of(variable.split("::", -1))
                .map(part -> Bytes.utf8(part).size() + part)
                .collect(joining("", "_ZN", "E"))
            : variable);
  }
}
