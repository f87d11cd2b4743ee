package dev.gantry.llvm.lower;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Region;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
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
      Optional<CountedLoop> walk = CountedLoop.of(loop, flow).filter(this::walksThroughMemory);
      if (walk.isEmpty()) {
        checkIn(loop.header());
        watchLoopsIn(Optional.of(loop));
      } else if (outer.isEmpty()) {
        checkIn(walk.get().preheader());
      }
    }
  }

  private void checkIn(Block block) {
    Marker.STOP_CHECK.call(builder.before(block.terminator()), builder.context().voidType());
  }

  private long iterations(ControlFlow.Loop loop) {
    long own = CountedLoop.of(loop, flow).map(StopChecks::constantTrips).orElse(MANY);
    return own > FEW ? MANY : Math.min(MANY, own * Math.max(1, innerIterations(loop)));
  }

  private long innerIterations(ControlFlow.Loop loop) {
    return nested.getOrDefault(Optional.of(loop), List.of()).stream()
        .mapToLong(this::iterations)
        .sum();
  }

  private static long constantTrips(CountedLoop counted) {
    for (Instruction counter : counted.loop().header().phis()) {
      OptionalLong first = counter.incoming(counted.preheader()).asLong();
      OptionalLong bound = counted.bound().asLong();
      boolean tested =
          counted.tested().equals(counter)
              || counted.tested().equals(counter.incoming(counted.latch()));
      if (tested && first.isPresent() && bound.isPresent()) {
        double trips = ((double) bound.getAsLong() - (double) first.getAsLong()) / counted.step();
        return trips > 0 ? (long) Math.min(Math.ceil(trips), MANY) : MANY;
      }
    }
    return MANY;
  }

  /** Whether every iteration accesses a new place, so that the loop ends with the object. */
  private boolean walksThroughMemory(CountedLoop counted) {
    return innerIterations(counted.loop()) <= FEW
        && flow.blocksOf(counted.loop()).stream()
            .filter(block -> flow.dominates(block, counted.latch()))
            .flatMap(block -> block.instructions().stream())
            .filter(access -> access.opcode() == Opcode.LOAD || access.opcode() == Opcode.STORE)
            .anyMatch(access -> advances(access.operands().getLast(), counted));
  }

  private boolean advances(Value pointer, CountedLoop counted) {
    Address address = Address.of(pointer, region.layout());
    List<Address.Term> moving =
        address.terms().stream().filter(term -> counted.loop().defines(term.index())).toList();
    return !counted.loop().defines(address.root())
        && moving.size() == 1
        && moving.getFirst().bits() >= Integer.SIZE
        && counts(moving.getFirst().index(), counted);
  }

  /** Whether an index is a counter with a constant step, plus what the loop does not change. */
  private static boolean counts(Value index, CountedLoop counted) {
    ControlFlow.Loop loop = counted.loop();
    if (index instanceof Instruction sum && sum.isAddition()) {
      List<Value> moving = sum.operands().stream().filter(loop::defines).toList();
      return moving.size() == 1 && counts(moving.getFirst(), counted);
    }
    return CountedLoop.stepOf(index, loop, counted.latch())
        .filter(step -> step.asLong().orElse(0) != 0)
        .isPresent();
  }
}
