package dev.gantry.llvm.analysis;

import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import java.util.regex.Pattern;

/** What an instruction may do beside computing its result. */
public final class Effects {
  private static final Pattern INTRINSIC_WITH_EFFECT =
      Pattern.compile("llvm\\.(mem|masked|x86|aarch64|va_|stack|read).*");

  private Effects() {}

  /** Whether a call may write memory, or otherwise must happen once for each work-item. */
  public static boolean isOpaqueCall(Instruction instruction) {
    if (instruction.opcode() != Opcode.CALL || Marker.of(instruction).isPresent()) {
      return false;
    }
    return instruction
        .callee()
        .map(
            callee ->
                callee.isIntrinsic()
                    ? instruction.type().isVoid()
                        || INTRINSIC_WITH_EFFECT.matcher(callee.name()).matches()
                    : !BuiltinLibrary.isOutlined(callee))
        .orElse(true);
  }

  /** Whether each work-item has its own effect, and may get its own result, from equal operands. */
  public static boolean isPerWorkItem(Instruction instruction) {
    return instruction.opcode().isAtomic() || isOpaqueCall(instruction);
  }

  /** Whether no memory access may be moved across this instruction. */
  public static boolean ordersMemory(Instruction instruction) {
    return isPerWorkItem(instruction)
        || instruction.opcode() == Opcode.FENCE
        || Marker.of(instruction).filter(marker -> !marker.isPure()).isPresent()
        || (instruction.opcode().accessesMemory() && !instruction.isPlainAccess());
  }
}
