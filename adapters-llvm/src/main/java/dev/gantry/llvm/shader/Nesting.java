package dev.gantry.llvm.shader;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Arranges the blocks of a function, whose loops are all natural, in nested ifs and loops.
 *
 * <p>A block with one way in is written inside that branch. Any other is a <i>follower</i>: it is
 * written after the branch of its dominator, or after the loop that holds its dominator, and runs
 * if a flag says that it was jumped to. No block is written twice, so work-items that part meet
 * again before any barrier.
 */
final class Nesting {
  /** Blocks deeper than this follow each other in a row, as drivers limit the depth. */
  private static final int MAX_DEPTH = 24;

  /** The place after a block's branch, or after the loop that the block heads. */
  record Anchor(Block block, boolean afterLoop) {}

  private final ControlFlow flow;
  private final Map<Block, Anchor> anchors = new HashMap<>();
  private final Map<Block, Integer> depths = new HashMap<>();
  private final Set<Block> inline = new HashSet<>();
  private final Map<Anchor, List<Block>> followers = new HashMap<>();
  private final Set<Block> flagged = new HashSet<>();
  private final Map<Block, List<Block>> outerExits = new HashMap<>();

  Nesting(ControlFlow flow) {
    this.flow = flow;
    List<Block> blocks = flow.blocks();
    depths.put(blocks.getFirst(), 0);
    blocks.subList(1, blocks.size()).forEach(this::place);
    pendingAfter(blocks.getFirst());
  }

  boolean isInline(Block block) {
    return inline.contains(block);
  }

  /** Whether a follower needs its flag: control can reach its place on the way to another. */
  boolean isFlagged(Block block) {
    return flagged.contains(block);
  }

  List<Block> followers(Anchor anchor) {
    return followers.getOrDefault(anchor, List.of());
  }

  boolean isHeader(Block block) {
    return flow.loopOf(block).filter(loop -> loop.header().equals(block)).isPresent();
  }

  boolean leavesLoop(Block from, Block to) {
    return flow.loopOf(from).filter(loop -> !loop.contains(to)).isPresent();
  }

  /** Returns the exits of a loop that also leave the loop around it. */
  List<Block> outerExits(Block header) {
    return outerExits.getOrDefault(header, List.of());
  }

  /** Returns the blocks that a loop can leave to. */
  List<Block> targetsOutside(ControlFlow.Loop loop) {
    return flow.exitsOf(loop).stream()
        .flatMap(from -> flow.successors(from).stream())
        .filter(to -> !loop.contains(to))
        .distinct()
        .toList();
  }

  private void place(Block block) {
    Block dominator = flow.dominatorOf(block);
    Anchor anchor =
        flow.loops().stream()
            .filter(loop -> loop.contains(dominator) && !loop.contains(block))
            .findFirst()
            .map(outermost -> new Anchor(outermost.header(), true))
            .orElse(new Anchor(dominator, false));
    boolean nests =
        !anchor.afterLoop
            && flow.predecessors(block).stream()
                    .filter(from -> !flow.dominates(block, from))
                    .count()
                == 1;
    while (depthOf(anchor.block) > MAX_DEPTH && (anchor.afterLoop || !isHeader(anchor.block))) {
      anchor = requireNonNull(anchors.get(anchor.block));
      nests = false;
    }
    anchors.put(block, anchor);
    depths.put(block, depthOf(anchor.block) + 1);
    if (nests) {
      inline.add(block);
    } else {
      followers.computeIfAbsent(anchor, _ -> new ArrayList<>()).add(block);
    }
  }

  private int depthOf(Block block) {
    return requireNonNull(depths.get(block));
  }

  /**
   * Returns where control may be heading when it falls out of a block and all that is written under
   * it. A block that ends the kernel stands for that end.
   */
  private Set<Block> pendingAfter(Block block) {
    Set<Block> pending = new HashSet<>(flow.successors(block).isEmpty() ? Set.of(block) : Set.of());
    for (Block next : flow.successors(block)) {
      if (!leavesLoop(block, next)) {
        pending.addAll(
            isInline(next) && flow.position(next) > flow.position(block)
                ? pendingAfter(next)
                : Set.of(next));
      }
    }
    follow(new Anchor(block, false), pending);
    if (isHeader(block)) {
      pending = exitsOf(flow.loopOf(block).orElseThrow());
      follow(new Anchor(block, true), pending);
    }
    return pending;
  }

  private Set<Block> exitsOf(ControlFlow.Loop loop) {

    Map<Boolean, List<Block>> byStaying =
        targetsOutside(loop).stream()
            .collect(
                Collectors.partitioningBy(
                    to -> loop.parent().map(outer -> outer.contains(to)).orElse(true)));
    List<Block> leaving = byStaying.getOrDefault(false, List.of());
    outerExits.put(loop.header(), leaving);
    flagged.addAll(leaving);
    return new HashSet<>(byStaying.getOrDefault(true, List.of()));
  }

  private void follow(Anchor anchor, Set<Block> pending) {
    for (Block follower : followers(anchor)) {
      pending.remove(follower);
      if (!pending.isEmpty()) {
        flagged.add(follower);
      }
      pending.addAll(pendingAfter(follower));
    }
  }
}
