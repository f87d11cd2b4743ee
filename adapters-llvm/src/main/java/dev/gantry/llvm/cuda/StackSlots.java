package dev.gantry.llvm.cuda;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;

/**
 * Puts scalar variables in registers. clang reaches each through a generic pointer, which hides it
 * from {@code mem2reg}; and SROA would delete accesses that the bounds checks are to report.
 */
final class StackSlots {
  private StackSlots() {}

  static void promote(IrFunction function, Builder builder) {
    if (function.isDeclaration()) {
      return;
    }
    for (Instruction cast : function.instructions(Opcode.ADDRESS_SPACE_CAST)) {
      if (cast.operand(0) instanceof Instruction slot && slot.opcode() == Opcode.ALLOCA) {
        for (Use use : Use.allOf(cast)) {
          Instruction access = use.user();
          if (access.isPlainAccess() && use.position() == access.addressPosition()) {
            use.set(slot);
            matchAddressSpace(access, slot.allocatedType(), builder);
          }
        }
        if (!cast.isUsed()) {
          cast.erase();
        }
      }
    }
    function.runPasses("mem2reg");
  }

  /** A kernel stores each pointer parameter as a global one, and loads it as a generic one. */
  private static void matchAddressSpace(Instruction access, Type slot, Builder builder) {
    if (access.opcode() == Opcode.STORE && slot.isPointer() && access.accessType().isPointer()) {
      access.setOperand(0, builder.before(access).toAddressSpaceOf(slot, access.operand(0)));
    }
  }
}
