package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.IrFunction;
import java.util.List;

/**
 * Asks for loops of a few iterations to be unrolled, where LLVM finds them too large. A copy of the
 * body serves a whole gang, and its indices into tables and neighbours become constants.
 */
public final class ShortLoops {
  private static final long MAX_TRIPS = 9;
  private static final long MAX_INSTRUCTIONS = 600;

  private ShortLoops() {}

  public static void requestUnrolling(IrFunction function) {
    function.runPasses("loop-simplify");
    var flow = new ControlFlow(function);
    for (ControlFlow.Loop loop : flow.loops()) {
      List<Block> blocks = flow.blocksOf(loop);

      long size = blocks.stream().mapToLong(block -> block.instructions().size()).sum();
      CountedLoop.of(loop, flow)
          .filter(
              counted ->
                  flow.isInnermost(loop) && !counted.latch().terminator().hasUnrollingRequest())
          .filter(
              counted ->
                  counted.roughTrips().stream()
                      .anyMatch(trips -> trips <= MAX_TRIPS && trips * size <= MAX_INSTRUCTIONS))
          .ifPresent(counted -> counted.latch().terminator().requestFullUnrolling());
    }
  }
}
