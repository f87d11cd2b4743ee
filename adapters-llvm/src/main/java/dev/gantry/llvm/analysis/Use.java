package dev.gantry.llvm.analysis;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One operand of an instruction. */
public record Use(Instruction user, int position) {
  /** Returns the uses of a value by instructions. */
  public static List<Use> allOf(Value value) {
    List<Use> uses = new ArrayList<>();
    for (Value candidate : value.users()) {
      if (candidate instanceof Instruction user) {
        List<Value> operands = user.operands();
        IntStream.range(0, operands.size())
            .filter(i -> operands.get(i).equals(value))
            .forEach(i -> uses.add(new Use(user, i)));
      }
    }
    return uses;
  }

  /** Returns the instruction before which the operand is needed: for a phi, the end of an edge. */
  public Instruction place() {
    return user.opcode() == Opcode.PHI ? user.incomingBlocks().get(position).terminator() : user;
  }

  public Block block() {
    return place().block();
  }

  /** Sets the operand. A phi that lists a block twice gets the value for both entries. */
  public void set(Value value) {
    if (user.opcode() != Opcode.PHI) {
      user.setOperand(position, value);
      return;
    }
    List<Block> sources = user.incomingBlocks();
    IntStream.range(0, sources.size())
        .filter(i -> sources.get(i).equals(sources.get(position)))
        .forEach(i -> user.setOperand(i, value));
  }
}
