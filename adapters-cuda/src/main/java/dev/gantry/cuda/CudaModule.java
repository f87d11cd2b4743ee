package dev.gantry.cuda;

import dev.gantry.ports.plugin.BackendModule;

/** Adds the PTX post-processor and linker. */
public final class CudaModule extends BackendModule {
  @Override
  protected void configure() {
    addStep(PtxAssembler.class);
    addStep(PtxLinker.class);
    addInspector(PtxInspector.class);
    addInspector(CubinInspector.class);
  }
}
