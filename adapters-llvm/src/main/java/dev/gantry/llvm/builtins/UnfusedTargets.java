package dev.gantry.llvm.builtins;

import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.targets.Features;

/**
 * Does without the fused multiply-add instruction, on targets that lack it or do not promise it.
 */
final class UnfusedTargets {
  private UnfusedTargets() {}

  /** Other processors have the instruction, or a C library to call. */
  static boolean includes(Target target) {
    return target.architecture().startsWith("wasm")
        || (target.family() == Target.Family.OTHER && !Features.enabled(target).contains("fma"));
  }

  /**
   * Calls the library in place of the instruction. A program's own {@code fma} must be correctly
   * rounded, and the library's inner uses can do with much less.
   */
  static void replaceFusedCalls(IrModule module) {
    Builder builder = module.builder();
    for (IrFunction fused : module.functions()) {
      if (fused.name().matches("llvm\\.fma\\.f(32|64)")) {
        for (Instruction call : fused.calls()) {
          String name = isInnerUse(call.block().function()) ? "__compensated_fma" : "__exact_fma";
          String operands = fused.name().endsWith("32") ? "fff" : "ddd";
          IrFunction standIn =
              module.declare("_Z" + name.length() + name + operands, fused.valueType());
          call.replaceWith(builder.before(call).call(standIn, call.inputs()));
        }
      }
    }
  }

  private static boolean isInnerUse(IrFunction caller) {
    return BuiltinLibrary.isOutlined(caller)
        || (BuiltinLibrary.isMarked(caller)
            && !PortableIr.sourceName(caller.name()).contains("fma"));
  }
}
