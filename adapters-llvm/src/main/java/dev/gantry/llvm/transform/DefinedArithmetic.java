package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;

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
        guard(instruction, builder);
      }
    }
  }

  /** The new divisor depends on the old one alone, so that a uniform one stays uniform. */
  private static void guard(Instruction division, Builder builder) {
    Value divisor = division.operand(1);
    Value safe = safeDivisor(builder.before(division), division.opcode(), divisor);
    division.setOperand(1, safe);
    if (division.opcode() == Opcode.SDIV) {
      List<Use> uses = Use.allOf(division);
      Value quotient = withSignRestored(builder.after(division), division, divisor);
      uses.forEach(use -> use.set(quotient));
    }
  }

  /** Emits a division or a remainder that cannot trap. */
  public static Value divide(Builder builder, Opcode division, Value dividend, Value divisor) {
    Value result = builder.binary(division, dividend, safeDivisor(builder, division, divisor));
    return division == Opcode.SDIV ? withSignRestored(builder, result, divisor) : result;
  }

  private static Value withSignRestored(Builder builder, Value quotient, Value divisor) {
    Value negates = builder.compare(Comparison.EQUAL, divisor, -1);
    return negates.isNull()
        ? quotient
        : builder.select(negates, builder.subtract(quotient.type().zero(), quotient), quotient);
  }

  /**
   * Returns the divisor, with 1 in place of zero, and of -1, which traps under the lowest integer.
   */
  public static Value safeDivisor(Builder builder, Opcode division, Value divisor) {
    Value traps =
        division == Opcode.SDIV || division == Opcode.SREM
            ? builder.compare(Comparison.UNSIGNED_AT_MOST, builder.add(divisor, 1), 1)
            : builder.compare(Comparison.EQUAL, divisor, 0);
    return builder.select(traps, divisor.type().constant(1), divisor);
  }
}
