package dev.gantry.llvm;

import dev.gantry.llvm.cpu.CpuRuntime;
import dev.gantry.llvm.frontend.OpenClFrontEnd;
import dev.gantry.llvm.link.IrLinker;
import dev.gantry.llvm.link.SharedLibraryLinker;
import dev.gantry.llvm.lower.CpuCodeGenerator;
import dev.gantry.ports.plugin.BackendModule;

/** Adds the OpenCL C front end, the IR linker, and the {@code cpu} device with its compiler. */
public final class LlvmModule extends BackendModule {
  @Override
  protected void configure() {
    addStep(OpenClFrontEnd.class);
    addStep(IrLinker.class);
    addStep(CpuCodeGenerator.class);
    addStep(SharedLibraryLinker.class);
    addDeviceRuntime(CpuRuntime.class);
  }
}
