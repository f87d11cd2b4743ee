package dev.gantry.llvm.lower;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Region;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Makes each loop that could run for long look at the launch's stop flag. The two kinds of loop in
 * which that would cost time are bounded anyway: one with few iterations, and one that walks
 * through memory, which looks only as it starts.
 */
final class StopChecks {
  /** The most iterations, with those of its inner loops, that a loop may run unwatched. */
  private static final long FEW = 1024;

  private static final long MANY = FEW + 1;

  private final Region region;
  private final ControlFlow flow;
  private final Builder builder;

  /** The loops that are directly in each loop. */
  private final Map<Optional<ControlFlow.Loop>, List<ControlFlow.Loop>> nested;

  private StopChecks(Region region, Builder builder) {
    this.region = region;
    this.builder = builder;
    flow = region.flow();
    nested = flow.loops().stream().collect(Collectors.groupingBy(ControlFlow.Loop::parent));
  }

  static void insert(Region region, Builder builder) {
    new StopChecks(region, builder).watchLoopsIn(Optional.empty());
  }

  private void watchLoopsIn(Optional<ControlFlow.Loop> outer) {
    for (ControlFlow.Loop loop : nested.getOrDefault(outer, List.of())) {
      if (iterations(loop) <= FEW) {
        continue;
      }
      if (!walksThroughMemory(loop)) {
        checkIn(loop.header());
        watchLoopsIn(Optional.of(loop));
      } else if (outer.isEmpty()) {
        checkIn(comingFrom(loop, false));
      }
    }
  }

  private void checkIn(Block block) {
    Marker.STOP_CHECK.call(builder.before(block.terminator()), builder.context().voidType());
  }

  /** Returns a loop's one latch, or else its preheader. */
  private Block comingFrom(ControlFlow.Loop loop, boolean inside) {
    return flow.predecessors(loop.header()).stream()
        .filter(block -> loop.contains(block) == inside)
        .findFirst()
        .orElseThrow();
  }

  private long iterations(ControlFlow.Loop loop) {
    long own = constantTrips(loop);
    return own > FEW ? MANY : Math.min(MANY, own * Math.max(1, innerIterations(loop)));
  }

  private long innerIterations(ControlFlow.Loop loop) {
    return nested.getOrDefault(Optional.of(loop), List.of()).stream()
        .mapToLong(this::iterations)
        .sum();
  }

  /**
   * Steps a counter that the latch compares with a constant, through values that any type holds.
   */
  private long constantTrips(ControlFlow.Loop loop) {
    Block latch = comingFrom(loop, true);
    if (!latch.terminator().isConditionalBranch()
        || !(latch.terminator().operand(0) instanceof Instruction test)
        || test.opcode() != Opcode.ICMP
        || test.operand(0).type().bits() < Integer.SIZE) {
      return MANY;
    }
    Value tested =
        test.operand(0).opcode() == Opcode.TRUNC ? test.operand(0).operand(0) : test.operand(0);
    boolean goesOnIfTrue = flow.successors(latch).getFirst().equals(loop.header());
    Comparison goesOn = goesOnIfTrue ? test.comparison() : test.comparison().negated();
    for (Instruction counter : loop.header().phis()) {
      long step = constantStep(counter, loop);
      long first = counter.incoming(comingFrom(loop, false)).asLong().orElse(-1);
      long bound = test.operand(1).asLong().orElse(-1);
      if (step != 0 && (tested.equals(counter) || tested.equals(counter.incoming(latch)))) {
        return trips(
            tested.equals(counter) || first < 0 ? first : first + step, step, goesOn, bound);
      }
    }
    return MANY;
  }

  private static long trips(long first, long step, Comparison goesOn, long bound) {
    long value = first;
    for (long trips = 1; trips <= FEW && isSmall(value) && isSmall(bound); trips++) {
      boolean again =
          switch (goesOn) {
            case EQUAL -> value == bound;
            case NOT_EQUAL -> value != bound;
            case LESS, UNSIGNED_LESS -> value < bound;
            case AT_MOST, UNSIGNED_AT_MOST -> value <= bound;
            case GREATER, UNSIGNED_GREATER -> value > bound;
            case AT_LEAST, UNSIGNED_AT_LEAST -> value >= bound;
          };
      if (!again) {
        return trips;
      }
      value += step;
    }
    return MANY;
  }

  private static boolean isSmall(long value) {
    return value >= 0 && value <= Integer.MAX_VALUE;
  }

  /** Whether every iteration accesses a new place, so that the loop ends with the object. */
  private boolean walksThroughMemory(ControlFlow.Loop loop) {
    Block latch = comingFrom(loop, true);
    return innerIterations(loop) <= FEW
        && flow.blocksOf(loop).stream()
            .filter(block -> flow.dominates(block, latch))
            .flatMap(block -> block.instructions().stream())
            .filter(Instruction::isPlainAccess)
            .anyMatch(access -> advances(access.address(), loop));
  }

  private boolean advances(Value pointer, ControlFlow.Loop loop) {
    Address address = Address.of(pointer, region.layout());
    List<Address.Term> moving =
        address.terms().stream().filter(term -> loop.defines(term.index())).toList();
    return !loop.defines(address.root())
        && moving.size() == 1
        && leavesObjectBeforeWrapping(moving.getFirst())
        && counts(moving.getFirst().index(), loop);
  }

  private boolean leavesObjectBeforeWrapping(Address.Term term) {
    return term.bits() == Long.SIZE
        || (term.bits() == Integer.SIZE
            && (!term.unsigned() || region.largestObject() <= Integer.MAX_VALUE));
  }

  /** Whether an index is a counter with a constant step, plus what the loop does not change. */
  private boolean counts(Value index, ControlFlow.Loop loop) {
    if (index instanceof Instruction sum && sum.isAddition()) {
      List<Value> moving = sum.operands().stream().filter(loop::defines).toList();
      return moving.size() == 1 && counts(moving.getFirst(), loop);
    }
    return constantStep(index, loop) != 0;
  }

  /** Returns zero for anything but a counter with a small constant step. */
  private long constantStep(Value counter, ControlFlow.Loop loop) {
    return CountedLoop.stepOf(counter, loop, comingFrom(loop, true))
        .map(step -> step.asLong().orElse(0))
        .filter(step -> step > Short.MIN_VALUE && step < Short.MAX_VALUE)
        .orElse(0L);
  }
}
