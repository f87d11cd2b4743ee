package dev.gantry.llvm.vectorize;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the cycles that a region takes for each work-item. Each loop body, and the code outside
 * loops, takes as long as its instructions need to issue or as its longest chain of dependent ones,
 * whichever is more, and a little longer when the two are close. The estimates only have to rank
 * gangs.
 */
final class CostModel {
  private static final double TRIPS = 32;

  /** About how many cycles of work the processor looks ahead, to overlap one pass with the next. */
  private static final double LOOKAHEAD = 24;

  private static final double MISPREDICTION = 4;
  private static final double SPILL = 0.7;

  /** A loop's running value that has no register is loaded and stored in every iteration. */
  private static final double CARRIED_SPILL = 2;

  private static final double EDGE_DISTANCE = 160;

  /** The instructions that are directly in one loop, or in none. */
  private record Body(
      ControlFlow.@Nullable Loop loop,
      List<Instruction> instructions,
      double weight,
      double longestChain) {}

  private final Region region;
  private final Machine machine;
  private final List<Body> bodies = new ArrayList<>();
  private final Map<Gang, Map<ControlFlow.Loop, Double>> carriedChains = new HashMap<>();
  private final Map<Gang, Shapes> shapes = new HashMap<>();
  private final Map<Gang, Map<Instruction, InstructionCost>> costs = new HashMap<>();

  CostModel(Region region, Machine machine) {
    this.region = region;
    this.machine = machine;
    Map<Optional<ControlFlow.Loop>, List<Instruction>> byLoop = new LinkedHashMap<>();
    region
        .flow()
        .blocks()
        .forEach(
            block ->
                byLoop
                    .computeIfAbsent(region.flow().loopOf(block), _ -> new ArrayList<>())
                    .addAll(block.instructions()));
    byLoop.forEach(
        (loop, instructions) ->
            bodies.add(
                new Body(
                    loop.orElse(null),
                    instructions,
                    Math.pow(TRIPS, Math.min(loop.map(ControlFlow.Loop::depth).orElse(0), 3)),
                    Latencies.longest(instructions))));
  }

  double scalarCycles() {
    Shapes across = shapesOf(new Gang(0, 2, 1, 1));
    double total = cycles(Gang.SCALAR);
    for (Body body : bodies) {
      total +=
          body.weight()
              * body.instructions().stream()
                  .filter(
                      branch ->
                          branch.isConditionalBranch()
                              && across.diverges(branch.block())
                              && readsMemory(branch.operand(0), across, new HashSet<>()))
                  .mapToDouble(
                      branch ->
                          body.loop() != null
                                  && region.flow().exitsOf(body.loop()).contains(branch.block())
                              ? MISPREDICTION / 4
                              : MISPREDICTION)
                  .sum();
    }
    return total;
  }

  double cycles(Gang gang) {
    Shapes shaped = shapesOf(gang);
    Map<Instruction, InstructionCost> known =
        costs.computeIfAbsent(representative(gang), _ -> new HashMap<>());
    // Where a branch cuts through a group, about one gang runs both ways, and slowly.
    double edgeFactor = 1 + (double) gang.size() / EDGE_DISTANCE;

    double total = 0;
    for (Body body : bodies) {
      double issue = 1;
      for (Instruction instruction : body.instructions()) {
        InstructionCost cost =
            known.computeIfAbsent(
                instruction,
                _ ->
                    InstructionCost.of(
                        instruction, shaped, machine, region.layout(), gang.size() == 1));
        issue +=
            cost.cycles(gang, machine) * (shaped.isMasked(instruction.block()) ? edgeFactor : 1);
      }
      issue += SPILL * Math.max(0, registersFor(body, gang, known) - machine.registers());
      issue +=
          CARRIED_SPILL
              * Math.max(0, carriedRegisters(body, gang, known) + 2 - machine.registers());
      double chain =
          Math.max(
              carriedChain(body, gang), body.longestChain() * Math.min(1, issue / LOOKAHEAD) * 0.8);
      total +=
          body.weight()
              * Math.cbrt(Math.pow(issue, 3) + Math.pow(chain, 3))
              * idleFactor(body, gang, shaped);
    }
    return total / gang.size();
  }

  /** Estimates the machine instructions for a gang. An irregular access has some for each lane. */
  double codeSize(Gang gang) {
    Shapes shaped = shapesOf(gang);
    double registers = Math.max(1, gang.lanes() / machine.lanes());
    return bodies.stream()
        .flatMap(body -> body.instructions().stream())
        .mapToDouble(
            instruction -> {
              Shape shape = shaped.of(instruction);
              boolean irregular =
                  instruction.opcode().accessesMemory()
                      && !shaped.of(instruction.address()).isScalar();
              return (irregular ? 2 * gang.lanes() : shape.isScalar() ? 1 : registers)
                  * (shape.perRow() ? gang.rows() : 1)
                  * (shaped.isMasked(instruction.block()) ? 2 : 1);
            })
        .sum();
  }

  /**
   * Whether rows use the same cache lines: by the same loads in a loop, or by going across them.
   */
  boolean rowsShareLines(Gang gang) {
    Shapes shaped = shapesOf(new Gang(gang.laneAxis(), gang.lanes(), gang.rowAxis(), 2));
    Shapes crosswise = shapesOf(new Gang(gang.rowAxis(), 2, gang.laneAxis(), 1));
    return bodies.stream()
        .anyMatch(
            body ->
                body.instructions().stream()
                    .filter(Instruction::isPlainAccess)
                    .anyMatch(
                        access ->
                            !shaped.of(access.address()).isUniform()
                                && (shaped.of(access.address()).perRow()
                                    ? crosswise.isDense(access) && !shaped.isDense(access)
                                    : body.loop() != null)));
  }

  /** A loop runs until its last lane is done. Trip counts that come from data differ the most. */
  private double idleFactor(Body body, Gang gang, Shapes shaped) {
    ControlFlow.Loop loop = body.loop();
    double spread = 0;
    for (Block exit : loop == null ? List.<Block>of() : region.flow().exitsOf(loop)) {
      if (shaped.diverges(exit)) {
        spread =
            Math.max(
                spread,
                readsMemory(exit.terminator().operand(0), shaped, new HashSet<>()) ? 0.5 : 0.1);
      }
    }
    return 1 + spread * Integer.numberOfTrailingZeros(gang.size());
  }

  private static boolean readsMemory(Value value, Shapes shaped, Set<Value> seen) {
    return value instanceof Instruction instruction
        && !shaped.of(value).isInvariant()
        && seen.add(value)
        && (instruction.opcode().accessesMemory()
            || instruction.inputs().stream().anyMatch(input -> readsMemory(input, shaped, seen)));
  }

  private double carriedChain(Body body, Gang gang) {
    Shapes shaped = shapesOf(gang);
    Predicate<Instruction> isGather =
        step -> step.opcode() == Opcode.LOAD && !shaped.of(step.address()).hasStride();
    return body.loop() == null
        ? 0
        : carriedChains
            .computeIfAbsent(representative(gang), _ -> new HashMap<>())
            .computeIfAbsent(
                body.loop(), loop -> Latencies.carried(loop, body.instructions(), isGather));
  }

  private double carriedRegisters(Body body, Gang gang, Map<Instruction, InstructionCost> known) {
    return body.loop() == null
        ? 0
        : body.loop().header().phis().stream()
            .mapToDouble(phi -> requireNonNull(known.get(phi)).registers(gang, machine))
            .sum();
  }

  /** Returns the most vector registers that the values of a body fill at once. */
  private double registersFor(Body body, Gang gang, Map<Instruction, InstructionCost> known) {
    Map<Value, Double> live = new HashMap<>();
    Consumer<Value> need =
        value -> {
          InstructionCost cost =
              value instanceof Instruction instruction ? known.get(instruction) : null;
          // What comes from outside a loop can stay in memory, as an operand.
          if (cost != null && (body.loop() == null || body.loop().defines(value))) {
            live.putIfAbsent(value, cost.registers(gang, machine));
          }
        };
    if (body.loop() != null) {
      body.loop()
          .header()
          .phis()
          .forEach(phi -> phi.operands().stream().filter(body.loop()::defines).forEach(need));
    }
    double most = 0;
    for (Instruction instruction : body.instructions().reversed()) {
      if (instruction.opcode() != Opcode.PHI) {
        live.remove(instruction);
        instruction.inputs().forEach(need);
        most = Math.max(most, live.values().stream().mapToDouble(Double::doubleValue).sum());
      } else if (body.loop() == null || !instruction.block().equals(body.loop().header())) {
        live.remove(instruction);
      }
    }
    return most;
  }

  private Shapes shapesOf(Gang gang) {
    return shapes.computeIfAbsent(representative(gang), key -> Shapes.within(key, region));
  }

  /** Shapes depend on the axes of a gang, and not on its size. */
  private static Gang representative(Gang gang) {
    return new Gang(
        gang.laneAxis(), Math.min(gang.lanes(), 2), gang.rowAxis(), Math.min(gang.rows(), 2));
  }
}
