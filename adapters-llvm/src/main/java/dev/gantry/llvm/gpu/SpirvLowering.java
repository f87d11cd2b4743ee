package dev.gantry.llvm.gpu;

import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.stages.Stages;

/**
 * Prepares a program for LLVM's SPIR-V back end. Builtins stay calls, which become OpenCL's
 * extended instructions. The driver optimises, and the back end copes best with IR that is nearly
 * as clang made it.
 */
public final class SpirvLowering {
  private SpirvLowering() {}

  public static IrModule run(Stages stages) {
    IrModule module = stages.module();
    module.stripDebugInfo();
    for (IrFunction function : module.functions()) {
      function.instructions(Opcode.CALL).stream()
          .filter(call -> call.intrinsic().startsWith("llvm.lifetime"))
          .forEach(Instruction::erase);
    }
    stages.run(
        "optimise",
        () ->
            stages.optimize(
                () ->
                    module.runPasses(
                        stages.options().optimization() > 0
                            ? "function(mem2reg,instsimplify,adce),globaldce"
                            : "globaldce")));
    return module;
  }
}
