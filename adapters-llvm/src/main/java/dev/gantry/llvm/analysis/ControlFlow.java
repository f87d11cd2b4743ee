package dev.gantry.llvm.analysis;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reachable blocks of a function, with their dominators and natural loops. */
public final class ControlFlow {
  /** A natural loop. */
  public static final class Loop {
    private final Block header;
    private final Set<Block> blocks = new HashSet<>();
    private @Nullable Loop parent;

    private Loop(Block header) {
      this.header = header;
    }

    public Block header() {
      return header;
    }

    public boolean contains(Block block) {
      return blocks.contains(block);
    }

    /** Whether a value is computed in this loop. */
    public boolean defines(Value value) {
      return value instanceof Instruction instruction && contains(instruction.block());
    }

    public Optional<Loop> parent() {
      return Optional.ofNullable(parent);
    }

    public int depth() {
      return parent == null ? 1 : parent.depth() + 1;
    }
  }

  private final Map<Block, List<Block>> successors = new HashMap<>();
  private final Map<Block, List<Block>> predecessors = new HashMap<>();
  private final Map<Block, Integer> positions = new HashMap<>();
  private final Map<Block, Block> dominators = new HashMap<>();
  private final Map<Block, Loop> innermost = new HashMap<>();
  private final List<Loop> loops = new ArrayList<>();
  private final List<Block> order = new ArrayList<>();

  public ControlFlow(IrFunction function) {
    List<Block> reversePostorder =
        reversePostorder(
            function.entry(), block -> successors.computeIfAbsent(block, Block::successors));
    number(reversePostorder);
    for (Block block : reversePostorder) {
      predecessors.putIfAbsent(block, new ArrayList<>());
      successors(block)
          .forEach(next -> predecessors.computeIfAbsent(next, _ -> new ArrayList<>()).add(block));
    }
    findDominators(reversePostorder);
    reversePostorder.forEach(this::findLoop);
    arrange(reversePostorder, null);
    for (Block block : reversePostorder) {
      if (successors(block).isEmpty()) {
        order.remove(block);
        order.add(block);
      }
    }
    number(order);
  }

  /** Lists the blocks that a start reaches, each before its successors except around a loop. */
  public static List<Block> reversePostorder(Block start, Function<Block, List<Block>> successors) {
    Deque<Block> finished = new ArrayDeque<>();
    visit(start, successors, new HashSet<>(), finished);
    return List.copyOf(finished);
  }

  /**
   * Returns the blocks in an order where only back edges go back, and each loop is in one piece.
   */
  public List<Block> blocks() {
    return Collections.unmodifiableList(order);
  }

  public int position(Block block) {
    return requireNonNull(positions.get(block));
  }

  public List<Block> successors(Block block) {
    return requireNonNull(successors.get(block));
  }

  public List<Block> predecessors(Block block) {
    return requireNonNull(predecessors.get(block));
  }

  /** Returns the loops, each before those inside it. */
  public List<Loop> loops() {
    return Collections.unmodifiableList(loops);
  }

  public List<Block> blocksOf(Loop loop) {
    int first = position(loop.header);
    return blocks().subList(first, first + loop.blocks.size());
  }

  /** Returns the innermost loop that holds a block. */
  public Optional<Loop> loopOf(Block block) {
    return Optional.ofNullable(innermost.get(block));
  }

  /** Returns the blocks of a loop that can leave it. */
  public List<Block> exitsOf(Loop loop) {
    return blocksOf(loop).stream()
        .filter(block -> !successors(block).stream().allMatch(loop::contains))
        .toList();
  }

  /** Whether every cycle has one entry, and so is one of the {@link #loops}. */
  public boolean isReducible() {
    return successors.entrySet().stream()
        .allMatch(
            edges ->
                edges.getValue().stream()
                    .allMatch(
                        to ->
                            position(to) > position(edges.getKey())
                                || dominates(to, edges.getKey())));
  }

  public boolean dominates(Block dominator, Block block) {
    Block above = block;
    while (position(above) > position(dominator)) {
      above = dominatorOf(above);
    }
    return above.equals(dominator);
  }

  private static void visit(
      Block block,
      Function<Block, List<Block>> successors,
      Set<Block> seen,
      Deque<Block> finished) {
    if (seen.add(block)) {
      successors.apply(block).reversed().forEach(next -> visit(next, successors, seen, finished));
      finished.push(block);
    }
  }

  private void number(List<Block> blocks) {
    for (int i = 0; i < blocks.size(); i++) {
      positions.put(blocks.get(i), i);
    }
  }

  private void findDominators(List<Block> blocks) {
    dominators.put(blocks.getFirst(), blocks.getFirst());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Block block : blocks.subList(1, blocks.size())) {
        Block common =
            predecessors(block).stream()
                .filter(dominators::containsKey)
                .reduce(this::commonDominator)
                .orElseThrow();
        changed |= !common.equals(dominators.put(block, common));
      }
    }
  }

  private Block commonDominator(Block first, Block second) {
    while (!first.equals(second)) {
      if (position(first) > position(second)) {
        first = dominatorOf(first);
      } else {
        second = dominatorOf(second);
      }
    }
    return first;
  }

  /** Returns the nearest block that every path to another goes through. */
  public Block dominatorOf(Block block) {
    return requireNonNull(dominators.get(block));
  }

  private void findLoop(Block header) {
    Deque<Block> pending =
        new ArrayDeque<>(
            predecessors(header).stream().filter(from -> dominates(header, from)).toList());
    if (pending.isEmpty()) {
      return;
    }
    var loop = new Loop(header);
    loop.parent = innermost.get(header);
    loop.blocks.add(header);
    while (!pending.isEmpty()) {
      Block block = pending.pop();
      if (loop.blocks.add(block)) {
        pending.addAll(predecessors(block));
      }
    }
    loop.blocks.forEach(block -> innermost.put(block, loop));
    loops.add(loop);
  }

  private void arrange(List<Block> blocks, @Nullable Loop within) {
    for (Block block : blocks) {
      Loop loop = innermost.get(block);
      if (Objects.equals(loop, within)) {
        order.add(block);
      } else if (loop != null && loop.header.equals(block) && Objects.equals(loop.parent, within)) {
        arrange(blocks.stream().filter(loop::contains).toList(), loop);
      }
    }
  }

  public boolean isInnermost(Loop loop) {
    return blocksOf(loop).stream().allMatch(block -> loopOf(block).equals(Optional.of(loop)));
  }
}
