package dev.gantry.llvm.group;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import java.util.List;
import java.util.Set;

/** Questions about the ways through a kernel. */
record Paths(ControlFlow flow) {
  /** Returns a block, and those that can follow it without going round a loop. */
  Set<Block> following(Block start) {
    return Set.copyOf(
        ControlFlow.reversePostorder(
            start,
            block ->
                flow.successors(block).stream()
                    .filter(next -> flow.position(next) > flow.position(block))
                    .toList()));
  }

  /** Returns the loops that hold a block, from the inside out. */
  List<ControlFlow.Loop> loopsAround(Block block) {
    return flow.loops().reversed().stream().filter(loop -> loop.contains(block)).toList();
  }

  /** Whether a block runs in each round of a loop that leads to another round. */
  boolean isInEveryRound(Block block, ControlFlow.Loop loop) {
    return loop.contains(block)
        && flow.predecessors(loop.header()).stream()
            .filter(loop::contains)
            .allMatch(latch -> flow.dominates(block, latch));
  }
}
