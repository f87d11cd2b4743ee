package dev.gantry.llvm;

import dev.gantry.llvm.codegen.GlslGenerator;
import dev.gantry.llvm.codegen.LlvmCodeGenerator;
import dev.gantry.llvm.cpu.CpuRuntime;
import dev.gantry.llvm.frontend.CFrontEnd;
import dev.gantry.llvm.frontend.CudaFrontEnd;
import dev.gantry.llvm.frontend.OpenClFrontEnd;
import dev.gantry.llvm.gpu.SpirvInspector;
import dev.gantry.llvm.jit.OrcLoader;
import dev.gantry.llvm.link.IrInspector;
import dev.gantry.llvm.link.IrLinker;
import dev.gantry.llvm.lld.AmdgpuInspector;
import dev.gantry.llvm.lld.AmdgpuLinker;
import dev.gantry.llvm.lld.LldForPlugins;
import dev.gantry.llvm.lld.ObjectMerger;
import dev.gantry.llvm.lld.SharedLibraryLinker;
import dev.gantry.llvm.mlir.MlirFrontEnd;
import dev.gantry.llvm.shader.GlslCompiler;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.ports.ObjectLinker;
import dev.gantry.ports.plugin.BackendModule;
import java.util.List;

/**
 * Adds the front ends, the IR linker, code generation for LLVM's targets, the JIT, and the {@code
 * cpu} device.
 */
public final class LlvmModule extends BackendModule {
  @Override
  protected void configure() {
    List.of(
            OpenClFrontEnd.class,
            CudaFrontEnd.class,
            CFrontEnd.class,
            MlirFrontEnd.class,
            IrLinker.class,
            LlvmCodeGenerator.ToObject.class,
            LlvmCodeGenerator.ToPtx.class,
            LlvmCodeGenerator.ToSpirv.class,
            LlvmCodeGenerator.ToAssembly.class,
            LlvmCodeGenerator.ToText.class,
            LlvmCodeGenerator.ToBitcode.class,
            GlslGenerator.class,
            GlslCompiler.class,
            SharedLibraryLinker.class,
            AmdgpuLinker.class,
            ObjectMerger.class)
        .forEach(this::addStep);
    addInspector(IrInspector.class);
    addInspector(AmdgpuInspector.class);
    addInspector(SpirvInspector.class);
    addTargetCatalog(LlvmTargets.class);
    addHostLoader(OrcLoader.class);
    bind(ObjectLinker.class).to(LldForPlugins.class);
    addDeviceRuntime(CpuRuntime.class);
  }
}
