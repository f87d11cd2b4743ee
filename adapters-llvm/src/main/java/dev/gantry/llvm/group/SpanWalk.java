package dev.gantry.llvm.group;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the control flow of spans as {@link Convergence} describes, in a kernel whose values
 * pass between blocks through memory.
 */
final class SpanWalk {
  private final ControlFlow flow;
  private final GroupCalls calls;
  private final Builder builder;
  private final Predicate<Instruction> waits;

  /** The number of the block that the work-item wants next. */
  private final Instruction wanted;

  /** The number of each block that a work-item may want, which are the entries of the stretches. */
  private final Map<Block, Integer> numbers = new HashMap<>();

  /** How many times the group has voted on going round a loop, once it has a reason to. */
  private @Nullable Instruction votes;

  SpanWalk(ControlFlow flow, GroupCalls calls, Predicate<Instruction> waits) {
    this.flow = flow;
    this.calls = calls;
    this.waits = waits;
    builder = calls.builder();
    wanted =
        builder.atStart(flow.blocks().getFirst()).variable(builder.context().integer(Integer.SIZE));
  }

  void rewrite(List<Block> span) {
    List<ControlFlow.Loop> loops =
        flow.loops().stream()
            .filter(
                loop ->
                    span.containsAll(flow.blocksOf(loop))
                        && flow.blocksOf(loop).stream()
                            .anyMatch(block -> waitAt(block).isPresent()))
            .toList();
    Block start = span.getFirst().function().addBlock("together");
    for (Block block : span) {
      block.predecessors().stream()
          .distinct()
          .filter(from -> !span.contains(from))
          .toList()
          .forEach(from -> divert(from, block, start));
    }
    List<Block> exits =
        span.stream()
            .flatMap(block -> block.successors().stream())
            .distinct()
            .filter(next -> !span.contains(next))
            .toList();

    builder.atEnd(start);
    Map<ControlFlow.Loop, Block> restarts = new HashMap<>();
    List<Block> stretch = new ArrayList<>();
    for (Block block : span) {
      for (ControlFlow.Loop loop : loops) {
        if (loop.header().equals(block)) {
          guard(stretch);
          Block restart = builder.newBlock("round");
          builder.jump(restart);
          restarts.put(loop, restart);
          builder.atEnd(restart);
        }
      }
      waitAt(block)
          .ifPresent(
              wait -> {
                guard(stretch);
                builder.move(wait);
              });
      stretch.add(block);
      for (ControlFlow.Loop loop : loops.reversed()) {
        if (flow.blocksOf(loop).getLast().equals(block)) {
          guard(stretch);
          repeatIfWanted(loop.header(), requireNonNull(restarts.get(loop)));
        }
      }
    }
    guard(stretch);
    leave(exits);
  }

  private Optional<Instruction> waitAt(Block block) {
    return block.instructions().stream().filter(waits).findFirst();
  }

  /**
   * Lets the work-items that want a block of a stretch run it, meets the others, and empties it.
   */
  private void guard(List<Block> stretch) {
    if (stretch.isEmpty()) {
      return;
    }
    Block after = builder.newBlock("together");
    stretch.stream().filter(numbers::containsKey).forEach(this::enterIfWanted);
    builder.jump(after);
    for (Block block : stretch) {
      for (Block next : block.successors().stream().distinct().toList()) {
        if (stretch.contains(next)) {
          continue;
        }
        Optional<Integer> number = numberKept(stretch, next);
        if (number.isPresent()) {
          numbers.put(next, number.get());
          block.replaceSuccessor(next, after);
        } else {
          divert(block, next, after);
        }
      }
    }
    builder.atEnd(after);
    stretch.clear();
  }

  /**
   * Where exactly the work-items that run a stretch go on to the next, they keep wanting the same
   * number. The test for it then stays a function of their ids, and need not be carried along.
   */
  private Optional<Integer> numberKept(List<Block> stretch, Block next) {
    Block first = stretch.getFirst();
    boolean onlyWay =
        flow.position(next) == flow.position(stretch.getLast()) + 1
            && flow.loopOf(first).equals(flow.loopOf(next))
            && stretch.stream().skip(1).noneMatch(numbers::containsKey)
            && stretch.containsAll(flow.predecessors(next))
            && stretch.stream()
                .flatMap(block -> flow.successors(block).stream())
                .allMatch(to -> to.equals(next) || stretch.contains(to));
    return onlyWay ? Optional.ofNullable(numbers.get(first)) : Optional.empty();
  }

  /** Makes an edge note its target, and go elsewhere. */
  private void divert(Block from, Block target, Block instead) {
    Block note = from.function().addBlock("want");
    from.replaceSuccessor(target, note);
    numbers.putIfAbsent(target, numbers.size());
    builder.atEnd(note).store(numberOf(target), wanted);
    builder.jump(instead);
  }

  private void enterIfWanted(Block block) {
    jumpIf(isWanted(block), block);
  }

  private void repeatIfWanted(Block header, Block restart) {
    Value round = builder.add(builder.load(votes()), 1);
    builder.store(round, votes());
    Value wants = builder.resize(isWanted(header), Integer.SIZE, false);
    Value anyone = calls.call("_Z20gantry_group_repeatsij", wants.type(), wants, round);
    jumpIf(builder.compare(Comparison.NOT_EQUAL, anyone, 0), restart);
  }

  /** At the end of a span, all work-items want the same block. */
  private void leave(List<Block> exits) {
    exits.subList(1, exits.size()).forEach(this::enterIfWanted);
    builder.jump(exits.getFirst());
  }

  private void jumpIf(Value condition, Block target) {
    Block otherwise = builder.newBlock("");
    builder.branch(condition, target, otherwise);
    builder.atEnd(otherwise);
  }

  private Value isWanted(Block block) {
    return builder.compare(Comparison.EQUAL, builder.load(wanted), numberOf(block));
  }

  private Value numberOf(Block block) {
    return builder.int32(requireNonNull(numbers.get(block)));
  }

  private Instruction votes() {
    if (votes == null) {
      Block here = builder.block();
      Instruction start = here.function().entry().terminator();
      votes = builder.variable(wanted.allocatedType());
      builder.before(start).store(builder.int32(0), votes);
      calls.before(start, "_Z19gantry_clear_roundsv");
      builder.atEnd(here);
    }
    return votes;
  }
}
