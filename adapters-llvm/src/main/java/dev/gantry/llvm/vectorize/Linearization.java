package dev.gantry.llvm.vectorize;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Plans how a gang moves through the blocks when its work-items want to go different ways.
 *
 * <p>The gang always goes to the earliest block that any work-item wants, while the others wait at
 * theirs. A block has an unmasked copy, for when nobody waits, in which the control flow is the
 * program's own; and masked copies, in which uniform branches remain branches. The gang is back in
 * the unmasked copy as soon as everyone has caught up.
 */
final class Linearization {
  private static final int UNMASKED = -1;

  /**
   * One copy of a block.
   *
   * @param family tells masked copies apart by the last block where someone may wait, so that a
   *     short divergence does not have to wait for a long one to end
   */
  record Copy(int position, int family) {
    boolean isMasked() {
      return family != UNMASKED;
    }
  }

  private final ControlFlow flow;
  private final Predicate<Block> diverges;
  private final boolean byFamily;
  private final Map<Copy, BitSet> waiting = new LinkedHashMap<>();
  private final Set<Copy> mayBeEmpty = new HashSet<>();
  private final BitSet joins = new BitSet();
  private final BitSet masked = new BitSet();
  private final Deque<Copy> pending = new ArrayDeque<>();

  private Linearization(
      ControlFlow flow, Predicate<Block> diverges, boolean byFamily, boolean ragged) {
    this.flow = flow;
    this.diverges = diverges;
    this.byFamily = byFamily;
    arrive(with(new BitSet(), 0), 0);
    if (ragged) {
      arrive(raggedStart(), 0);
    }
    while (!pending.isEmpty()) {
      leave(pending.remove());
    }
  }

  /** Plans with one masked copy of each block. */
  static Linearization merged(ControlFlow flow, Predicate<Block> diverges) {
    return new Linearization(flow, diverges, false, false);
  }

  /**
   * Plans with as many copies as are worth their size.
   *
   * @param ragged whether some lanes may have no work-item, and wait at the end from the start
   */
  static Linearization forEmission(ControlFlow flow, Predicate<Block> diverges, boolean ragged) {
    var families = new Linearization(flow, diverges, true, ragged);
    var merged = new Linearization(flow, diverges, false, ragged);
    return families.size() <= merged.size() * 3 / 2 + 100 ? families : merged;
  }

  Set<Copy> copies() {
    return waiting.keySet();
  }

  /** Returns the positions of the blocks where work-items may be waiting while a copy runs. */
  BitSet waitingDuring(Copy copy) {
    return (BitSet) requireNonNull(waiting.get(copy)).clone();
  }

  /** Whether a copy may be reached with no active work-item, and must then be skipped. */
  boolean mayBeEmpty(Copy copy) {
    return mayBeEmpty.contains(copy);
  }

  /** Whether work-items may arrive at a block while others already wait there. */
  boolean isJoin(Block block) {
    return joins.get(flow.position(block));
  }

  boolean isMasked(Block block) {
    return masked.get(flow.position(block));
  }

  /** Returns the copy to run next, given the blocks that work-items are at. */
  Copy next(BitSet occupied) {
    return new Copy(
        occupied.nextSetBit(0),
        occupied.cardinality() == 1 ? UNMASKED : byFamily ? occupied.length() : 0);
  }

  /** Returns where the lanes of a gang that is not full start. */
  BitSet raggedStart() {
    return with(with(new BitSet(), 0), flow.blocks().size());
  }

  static BitSet with(BitSet blocks, int position) {
    var more = (BitSet) blocks.clone();
    more.set(position);
    return more;
  }

  private int size() {
    return copies().stream()
        .filter(copy -> copy.position() < flow.blocks().size())
        .mapToInt(copy -> flow.blocks().get(copy.position()).instructions().size())
        .sum();
  }

  private void leave(Copy copy) {
    if (copy.position() == flow.blocks().size()) {
      return;
    }
    Block block = flow.blocks().get(copy.position());
    BitSet others = waitingDuring(copy);
    if (mayBeEmpty(copy)) {
      arrive(others, -1);
    }
    int[] targets = flow.successors(block).stream().mapToInt(flow::position).toArray();
    Arrays.stream(targets).filter(others::get).forEach(joins::set);
    boolean splits = diverges.test(block);
    if (splits) {
      arrive(with(with(others, targets[0]), targets[1]), -1);
    }
    if (!splits || !copy.isMasked()) {
      Arrays.stream(targets).forEach(target -> arrive(with(others, target), target));
    }
  }

  /**
   * Notes an edge after which work-items may be at some blocks, and certainly are at one or none.
   */
  private void arrive(BitSet occupied, int certain) {
    Copy next = next(occupied);
    boolean changed = !waiting.containsKey(next);
    BitSet others = waiting.computeIfAbsent(next, _ -> new BitSet());
    int before = others.cardinality();
    others.or(occupied);
    others.clear(next.position());
    changed |= others.cardinality() != before;
    if (next.isMasked()) {
      masked.set(next.position());
      changed |= next.position() != certain && mayBeEmpty.add(next);
    }
    if (changed) {
      pending.add(next);
    }
  }
}
