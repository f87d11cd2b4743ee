package dev.gantry.cuda;

import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.plugin.BackendModule;
import java.util.OptionalLong;

/** Adds the CUDA device, and the PTX post-processor and linker. */
public final class CudaModule extends BackendModule {
  private final Integration integration;

  /** Offers each GPU, in its primary context, which the CUDA runtime and its libraries use too. */
  public CudaModule() {
    this(new Integration(OptionalLong.empty(), OptionalLong.empty()));
  }

  private CudaModule(Integration integration) {
    this.integration = integration;
  }

  /**
   * Offers one device, {@code cuda}, in the caller's {@code CUcontext}. The caller destroys that,
   * after Gantry has closed.
   */
  public static CudaModule inContext(long context) {
    return new CudaModule(new Integration(handleOf(context), OptionalLong.empty()));
  }

  /**
   * Does the same, and puts all work on the caller's {@code CUstream}, behind what is already
   * there. Zero is the context's default stream.
   */
  public static CudaModule inContext(long context, long stream) {
    return new CudaModule(new Integration(handleOf(context), OptionalLong.of(stream)));
  }

  @Override
  protected void configure() {
    bind(Integration.class).toInstance(integration);
    addDeviceRuntime(CudaRuntime.class);
    addStep(PtxAssembler.class);
    addStep(PtxLinker.class);
    addInspector(PtxInspector.class);
    addInspector(CubinInspector.class);
  }

  private static OptionalLong handleOf(long context) {
    if (context == 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("a CUDA context cannot be null");
    }
    return OptionalLong.of(context);
  }
}
