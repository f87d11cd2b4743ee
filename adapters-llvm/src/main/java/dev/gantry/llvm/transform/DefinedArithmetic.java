package dev.gantry.llvm.transform;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;

/**
 * Removes the undefined behaviour of integer arithmetic: overflow wraps, and division never traps.
 */
public final class DefinedArithmetic {
  private DefinedArithmetic() {}

  public static void run(IrFunction function, Builder builder) {
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode() != Opcode.OR) {
        instruction.allowWrapping();
      }
      if (instruction.opcode().isIntegerDivision()) {
        instruction.setOperand(
            1,
            safeDivisor(
                builder.before(instruction),
                instruction.opcode(),
                instruction.operand(0),
                instruction.operand(1)));
      }
    }
  }

  /** Returns the divisor, with 1 in place of zero, and in place of -1 under the lowest integer. */
  public static Value safeDivisor(Builder builder, Opcode division, Value dividend, Value divisor) {
    Type type = divisor.type();
    Value traps = builder.compare(Comparison.EQUAL, divisor, 0);
    if (division == Opcode.SDIV || division == Opcode.SREM) {
      Value negates = builder.compare(Comparison.EQUAL, divisor, -1);
      if (!negates.isNull()) {
        Value lowest = builder.binary(Opcode.SHL, type.constant(1), type.element().bits() - 1L);
        traps =
            builder.or(
                traps, builder.and(negates, builder.compare(Comparison.EQUAL, dividend, lowest)));
      }
    }
    return builder.select(traps, type.constant(1), divisor);
  }
}
