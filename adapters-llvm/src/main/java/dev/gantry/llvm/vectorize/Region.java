package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.transform.NaturalLoops;
import java.util.List;

/**
 * The code of one work-item, in the form that the vectoriser takes: no switches, reducible loops
 * with one latch, phis for whatever leaves a loop, and one empty block that returns.
 *
 * @param largestObject the most bytes that any buffer or array may have
 */
public record Region(IrFunction function, ControlFlow flow, DataLayout layout, long largestObject) {
  /** Brings a function into that form. */
  public static Region normalize(IrFunction function, Builder builder, long largestObject) {
    NaturalLoops.make(function);
    List<Block> ends =
        function.blocks().stream().filter(block -> block.successors().isEmpty()).toList();
    if (ends.size() != 1 || ends.getFirst().instructions().size() > 1) {
      unifyEnds(ends, function, builder);
    }
    function.runPasses("loop-simplify,lcssa");
    return new Region(
        function, new ControlFlow(function), builder.module().layout(), largestObject);
  }

  private static void unifyEnds(List<Block> ends, IrFunction function, Builder builder) {
    Block exit = function.addBlock("exit");
    builder.atEnd(exit).returnVoid();
    for (Block end : ends) {
      end.terminator().erase();
      builder.atEnd(end).jump(exit);
    }
  }
}
