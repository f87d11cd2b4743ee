package dev.gantry.llvm.analysis;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the values that are still needed at the start of some blocks. */
public final class Liveness {
  private Liveness() {}

  /**
   * Returns, for each of the blocks, the instructions before it whose results it or later code
   * uses.
   */
  public static Map<Block, Set<Instruction>> atStartOf(Collection<Block> blocks, ControlFlow flow) {
    Map<Block, Set<Instruction>> live = new LinkedHashMap<>();
    blocks.forEach(block -> live.put(block, new LinkedHashSet<>()));
    for (Block home : flow.blocks()) {
      for (Instruction value : home.instructions()) {
        Set<Block> visited = new HashSet<>(Set.of(home));
        Deque<Block> pending = new ArrayDeque<>();
        Use.allOf(value).forEach(use -> pending.add(use.block()));
        while (!pending.isEmpty()) {
          Block block = pending.pop();
          if (visited.add(block)) {
            Optional.ofNullable(live.get(block)).ifPresent(values -> values.add(value));
            pending.addAll(flow.predecessors(block));
          }
        }
      }
    }
    return live;
  }
}
