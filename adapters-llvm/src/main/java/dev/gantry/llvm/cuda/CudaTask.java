package dev.gantry.llvm.cuda;

import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.List;

/** Gives clang's bitcode for one CUDA C file the conventions of portable IR. */
public final class CudaTask implements WorkerTask {
  /** What starts the name of the variable that points to a template's instance, before a number. */
  public static final String INSTANCE = "__gantry_instance_";

  @Override
  public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
    Image input = inputs.getFirst();
    Target target = build.request().target();
    try (var context = new Context()) {
      IrModule module = context.parse(input.content(), input.name());
      PortableIr.adopt(module, target.pointerBits());
      LaunchBounds.record(module);
      CudaKernels.describe(module, build.request().options().instances());
      module.runPasses("strip-nonlinetable-debuginfo");
      CudaSymbols.adopt(module, target);
      IndirectCalls.resolve(module);
      module.functions().forEach(function -> StackSlots.promote(function, module.builder()));
      module.runPasses("always-inline");
      Assertions.lower(module);
      GpuArithmetic.define(module, target);
      DynamicSharedMemory.makeParameters(module);
      if (target.family() == Target.Family.CPU) {
        GlobalIds.recognize(module);
      }
      return input.convertedTo(wanted, module.toBitcode());
    }
  }
}
