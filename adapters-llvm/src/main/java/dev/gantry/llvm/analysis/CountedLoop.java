package dev.gantry.llvm.analysis;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A loop that leaves only from its last block, when a counter with a constant step reaches a bound.
 *
 * @param tested the value that the last block compares: the counter, before or after its step
 * @param continues what holds between the tested value and the bound while the loop goes on
 */
public record CountedLoop(
    ControlFlow.Loop loop,
    Block preheader,
    Block latch,
    Value tested,
    long step,
    Comparison continues,
    Value bound) {

  /** Recognises a loop that has a preheader and one latch. */
  public static Optional<CountedLoop> of(ControlFlow.Loop loop, ControlFlow flow) {
    Block latch = flow.blocksOf(loop).getLast();
    List<Block> entries =
        flow.predecessors(loop.header()).stream().filter(block -> !block.equals(latch)).toList();
    if (entries.size() != 1
        || flow.successors(entries.getFirst()).size() != 1
        || !flow.exitsOf(loop).equals(List.of(latch))
        || !latch.terminator().isConditionalBranch()
        || !(latch.terminator().operand(0) instanceof Instruction test)
        || test.opcode() != Opcode.ICMP) {
      return Optional.empty();
    }
    Comparison holds =
        flow.successors(latch).getFirst().equals(loop.header())
            ? test.comparison()
            : test.comparison().negated();
    int side = loop.defines(test.operand(0)) ? 0 : 1;
    Value tested = test.operand(side);
    Value bound = test.operand(1 - side);
    long step = constantStep(tested, loop, latch);
    var counted =
        new CountedLoop(
            loop,
            entries.getFirst(),
            latch,
            tested,
            step,
            side == 0 ? holds : holds.swapped(),
            bound);
    return Optional.of(counted)
        .filter(_ -> !loop.defines(bound) && step != 0 && counted.cannotWrap());
  }

  /** Returns about how often the body runs, if the counter's start and bound are constants. */
  public Optional<Long> roughTrips() {
    Value counter = tested.opcode() == Opcode.PHI ? tested : tested.operand(0);
    OptionalLong first = ((Instruction) counter).incoming(preheader).asLong();
    OptionalLong last = bound.asLong();
    return first.isPresent() && last.isPresent()
        ? Optional.of(1 + (long) Math.abs(((double) last.getAsLong() - first.getAsLong()) / step))
        : Optional.empty();
  }

  /** Returns what a header phi gains in each iteration, if that is the same each time. */
  public static Optional<Value> stepOf(Value counter, ControlFlow.Loop loop, Block latch) {
    if (counter instanceof Instruction phi
        && phi.opcode() == Opcode.PHI
        && phi.block().equals(loop.header())
        && phi.incoming(latch) instanceof Instruction next
        && next.isAddition()) {
      int position = next.operands().indexOf(phi);
      return position < 0
          ? Optional.empty()
          : Optional.of(next.operand(1 - position)).filter(step -> !loop.defines(step));
    }
    return Optional.empty();
  }

  private static long constantStep(Value tested, ControlFlow.Loop loop, Block latch) {
    boolean offset =
        tested instanceof Instruction sum && sum.isAddition() && !loop.defines(sum.operand(1));
    return stepOf(offset ? tested.operand(0) : tested, loop, latch)
        .map(step -> step.asLong().orElse(0))
        .orElse(0L);
  }

  /** A signed counter may not overflow. An unsigned one may, unless it meets its bound first. */
  private boolean cannotWrap() {
    boolean smallBound = bound.asLong().orElse(-1) >= 0;
    return tested.type().bits() >= Integer.SIZE
        && tested.type().bits() <= Long.SIZE
        && Math.abs(step) < Short.MAX_VALUE
        && switch (continues) {
          case NOT_EQUAL -> Math.abs(step) == 1;
          case LESS, AT_MOST -> step > 0;
          case GREATER, AT_LEAST -> step < 0;
          case UNSIGNED_LESS -> step == 1 || (step > 0 && smallBound);
          case UNSIGNED_GREATER -> step == -1;
          case EQUAL, UNSIGNED_AT_MOST, UNSIGNED_AT_LEAST -> false;
        };
  }
}
