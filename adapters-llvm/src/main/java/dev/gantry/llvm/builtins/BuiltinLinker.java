package dev.gantry.llvm.builtins;

import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;

/** Gives a portable module the builtins that it uses, with those that OpenCL C cannot express. */
public final class BuiltinLinker {
  private static final String EVENT = "target(\"spirv.Event\")";

  private BuiltinLinker() {}

  public static void link(IrModule module, Target target) {
    forgetEvents(module);
    BuiltinLibrary.linkInto(module, target.pointerBits());
  }

  /**
   * The events of asynchronous copies hold nothing, and no target can keep their type in memory.
   */
  private static void forgetEvents(IrModule module) {
    if (module.functions().stream().noneMatch(function -> function.name().contains("ocl_event"))) {
      return;
    }
    for (IrFunction function : module.functions()) {
      for (Instruction instruction : function.instructions()) {
        if (instruction.opcode() == Opcode.STORE && isEvent(instruction.operand(0))) {
          instruction.erase();
        } else if (instruction.opcode() == Opcode.LOAD && isEvent(instruction)) {
          instruction.replaceWith(instruction.type().zero());
        }
      }
    }
  }

  private static boolean isEvent(Value value) {
    return value.type().toString().equals(EVENT);
  }
}
