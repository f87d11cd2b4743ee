package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;

/**
 * Moves a branch out of a loop that does not change its condition. The loop's copies are single
 * blocks, whose checks can be hoisted and whose accesses merged.
 */
public final class Unswitching {
  private Unswitching() {}

  /** LLVM also copies loops for selects, which gains vectors nothing, so it is not always asked. */
  public static void run(IrFunction function) {
    var flow = new ControlFlow(function);
    if (flow.blocks().stream().anyMatch(block -> hasInvariantBranch(block, flow))) {
      function.runPasses("loop-mssa(simple-loop-unswitch<nontrivial>),simplifycfg");
    }
  }

  private static boolean hasInvariantBranch(Block block, ControlFlow flow) {
    Instruction branch = block.terminator();
    // A branch with weights guards a builtin's rare path.
    return branch.isConditionalBranch()
        && branch.annotation("prof").isEmpty()
        && flow.loopOf(block)
            .filter(loop -> !loop.defines(branch.operand(0)))
            .filter(flow::isInnermost)
            .isPresent();
  }
}
