package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;

/**
 * Restores the extension of an {@code int} that was cut from a 64-bit id, which LLVM writes as a
 * shift up and a shift down. The stride of an index shows only through the extension.
 */
public final class SignExtensions {
  private SignExtensions() {}

  public static void run(IrFunction function, Builder builder) {
    for (Instruction shift : function.instructions(Opcode.ASHR)) {
      if (shift.type().isInteger()
          && shift.type().bits() == Long.SIZE
          && shift.operand(1).asLong().orElse(0) == Integer.SIZE
          && isAllInHighWord(shift.operand(0))) {
        shift.replaceWith(
            builder.before(shift).resize(highWord(shift.operand(0), builder), Long.SIZE, true));
      }
    }
    function.runPasses("dce");
  }

  private static boolean isAllInHighWord(Value value) {
    if (value instanceof Instruction sum && sum.isAddition()) {
      return sum.operands().stream().allMatch(SignExtensions::isAllInHighWord);
    }
    return (int) value.asLong().orElseGet(() -> Address.factorOf(value).orElse(1)) == 0;
  }

  private static Value highWord(Value value, Builder builder) {
    if (value instanceof Instruction sum && sum.isAddition()) {
      return builder.add(highWord(sum.operand(0), builder), highWord(sum.operand(1), builder));
    }
    return value.asLong().isPresent()
        ? builder.int32(value.asLong().getAsLong() >> Integer.SIZE)
        : builder.multiply(
            builder.resize(value.operand(0), Integer.SIZE, true),
            Address.factorOf(value).orElseThrow() >> Integer.SIZE);
  }
}
