package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/**
 * Runs the short, harmless sides of a branch unconditionally. A select is cheaper than a mask test.
 */
public final class IfConversion {
  private static final int MAX_INSTRUCTIONS = 10;

  private IfConversion() {}

  public static void run(IrFunction function, Builder builder) {
    while (convertAll(function, builder)) {
      function.runPasses("simplifycfg");
    }
  }

  private static boolean convertAll(IrFunction function, Builder builder) {
    boolean changed = false;
    for (Block head : function.blocks()) {
      changed |= head.terminator().isConditionalBranch() && convert(head, builder);
    }
    return changed;
  }

  private static boolean convert(Block head, Builder builder) {
    List<Block> targets = head.successors();
    List<Block> sides = targets.stream().filter(IfConversion::isShortDetour).toList();
    List<Block> ends =
        targets.stream()
            .map(target -> sides.contains(target) ? target.successors().getFirst() : target)
            .toList();
    if (sides.isEmpty()
        || !ends.getFirst().equals(ends.getLast())
        || sides.stream().allMatch(side -> side.instructions().size() == 1)) {
      return false;
    }
    Instruction branch = head.terminator();
    builder.before(branch);
    sides.forEach(
        side ->
            side.instructions().stream()
                .filter(instruction -> !instruction.isTerminator())
                .forEach(builder::move));
    List<Block> sources =
        targets.stream().map(target -> sides.contains(target) ? target : head).toList();
    for (Instruction phi : ends.getFirst().phis()) {
      Value chosen =
          builder.select(
              branch.operand(0), phi.incoming(sources.getFirst()), phi.incoming(sources.getLast()));
      sources.forEach(source -> phi.setOperand(phi.incomingBlocks().indexOf(source), chosen));
    }
    return true;
  }

  private static boolean isShortDetour(Block block) {
    List<Instruction> instructions = block.instructions();
    return instructions.size() <= MAX_INSTRUCTIONS + 1
        && block.predecessors().size() == 1
        && block.successors().size() == 1
        && instructions.subList(0, instructions.size() - 1).stream()
            .allMatch(IfConversion::isCheapAndHarmless);
  }

  private static boolean isCheapAndHarmless(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    return opcode == Opcode.ELEMENT_POINTER
        || (Arithmetic.widens(instruction)
            && !opcode.isIntegerDivision()
            && opcode != Opcode.FDIV
            && opcode != Opcode.FREM
            && !instruction.intrinsic().equals("llvm.sqrt"));
  }
}
