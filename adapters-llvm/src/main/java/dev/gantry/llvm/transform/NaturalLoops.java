package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.IrFunction;

/** Gives every cycle of a function one entry, and every branch at most two targets. */
public final class NaturalLoops {
  private NaturalLoops() {}

  public static void make(IrFunction function) {
    function.runPasses("lower-switch");
    if (!new ControlFlow(function).isReducible()) {
      // LLVM 20 loses the values of phis where a block branches to two entries of one cycle.
      function.runPasses("break-crit-edges,fix-irreducible");
    }
  }
}
