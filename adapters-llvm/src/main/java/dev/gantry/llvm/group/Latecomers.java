package dev.gantry.llvm.group;

import static java.util.stream.Collectors.toSet;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds where a lane that misses a call may turn up afterwards. No call waits across a barrier, so
 * the search ends at those. Each barrier must be alone in its block.
 */
record Latecomers(ControlFlow flow, Set<Block> barriers) {
  /** Returns the blocks that a lane may run later, if it is absent when others run this one. */
  Set<Block> after(Block meeting) {
    var paths = new Paths(flow);
    List<ControlFlow.Loop> unsynchronized =
        paths.loopsAround(meeting).stream()
            .takeWhile(
                loop -> barriers.stream().noneMatch(barrier -> paths.isInEveryRound(barrier, loop)))
            .toList();
    boolean mayMissARound =
        unsynchronized.size() > 1
            || unsynchronized.stream().anyMatch(loop -> !paths.isInEveryRound(meeting, loop));
    Set<Block> earlier = reached(Set.of(meeting), flow::predecessors);
    return reached(earlier, flow::successors).stream()
        .filter(
            block ->
                unsynchronized.stream().anyMatch(loop -> loop.contains(block))
                    ? mayMissARound
                    : !earlier.contains(block) && !onlyFollows(block, meeting))
        .collect(toSet());
  }

  /** Whether the lanes that run a block have been at a meeting each time that it was held. */
  private boolean onlyFollows(Block block, Block meeting) {
    return flow.dominates(meeting, block)
        && flow.loopOf(meeting).map(loop -> loop.contains(block)).orElse(true);
  }

  private Set<Block> reached(Set<Block> starts, Function<Block, List<Block>> steps) {
    Set<Block> reached = new HashSet<>(starts);
    Deque<Block> pending = new ArrayDeque<>(starts);
    while (!pending.isEmpty()) {
      for (Block next : steps.apply(pending.remove())) {
        if (!barriers.contains(next) && reached.add(next)) {
          pending.add(next);
        }
      }
    }
    return reached;
  }
}
