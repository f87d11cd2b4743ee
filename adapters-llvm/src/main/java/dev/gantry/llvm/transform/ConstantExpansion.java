package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Turns constant expressions, such as the address of an element of a global, into instructions. */
public final class ConstantExpansion {
  private ConstantExpansion() {}

  public static void run(IrFunction function, Builder builder) {
    function.instructions().forEach(instruction -> expandOperands(instruction, builder));
  }

  private static void expandOperands(Instruction user, Builder builder) {
    List<Value> inputs = user.inputs();
    for (int position = 0; position < inputs.size(); position++) {
      Value constant = inputs.get(position);
      if (constant.isConstantExpression()) {
        var use = new Use(user, position);
        Instruction expanded = unfolded(constant, builder.before(use.place()));
        use.set(expanded);
        expandOperands(expanded, builder);
      }
    }
  }

  /** The builder would fold the operation again, so it is built on a stand-in for one operand. */
  private static Instruction unfolded(Value constant, Builder builder) {
    List<Value> operands = new ArrayList<>(constant.operands());
    Instruction standIn =
        builder.load(operands.getFirst().type(), builder.context().pointer().zero());
    Value first = operands.set(0, standIn);
    var expanded = (Instruction) builder.repeat(constant, operands, constant.type());
    standIn.replaceWith(first);
    return expanded;
  }
}
