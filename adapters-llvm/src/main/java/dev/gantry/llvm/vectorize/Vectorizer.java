package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Emits a region for a gang of work-items: its control flow here, and its instructions by {@link
 * Widener}.
 */
public final class Vectorizer {
  /**
   * The edge of a group that gangs do not fill.
   *
   * @param lanes how many lanes have a work-item, if fewer than all
   * @param rows how many rows do
   */
  public record Remaining(Value lanes, Value rows) {}

  private final ControlFlow flow;
  private final Emission emission;
  private final Builder builder;
  private final Masks masks;
  private final Values values;
  private final Widener widener;
  private final Linearization plan;
  private final Block end;
  private final List<Value> everyone;
  private final Map<Linearization.Copy, Block> emitted = new HashMap<>();

  /** For each block, the lanes of each row that wait for it. */
  private final Map<Integer, List<Instruction>> waitingLanes = new HashMap<>();

  /** For each phi, the value that each row brings to it. */
  private final Map<Instruction, List<Instruction>> arriving = new HashMap<>();

  private Vectorizer(Region region, Emission emission, boolean ragged) {
    this.emission = emission;
    flow = region.flow();
    builder = emission.builder();
    masks = emission.masks();
    values = emission.values();
    widener = new Widener(emission);
    plan = Linearization.forEmission(flow, emission.shapes()::diverges, ragged);
    end = builder.newBlock("gang.end");
    everyone = Collections.nCopies(emission.gang().rows(), masks.everyLane());
  }

  /** Emits the region at the builder's position, and leaves the builder after it. */
  public static void emit(
      Region region,
      Gang gang,
      Machine machine,
      Builder builder,
      Surroundings surroundings,
      @Nullable Remaining remaining) {
    var emission = Emission.of(builder, machine, gang, Shapes.within(gang, region), surroundings);
    var vectorizer = new Vectorizer(region, emission, remaining != null);
    vectorizer.enter(remaining);
    vectorizer.plan.copies().forEach(vectorizer::emitCopy);
    emission.values().finish();
    builder.atEnd(vectorizer.end);
  }

  private void enter(@Nullable Remaining remaining) {
    if (remaining != null) {
      Gang gang = emission.gang();
      Value full =
          builder.and(
              builder.compare(Comparison.AT_LEAST, remaining.lanes(), gang.lanes()),
              builder.compare(Comparison.AT_LEAST, remaining.rows(), gang.rows()));
      sideExit(
              builder.not(full),
              () -> {
                List<Instruction> first = waitingFor(0);
                for (int row = 0; row < first.size(); row++) {
                  Value count =
                      builder.select(
                          builder.compare(Comparison.GREATER, remaining.rows(), row),
                          remaining.lanes(),
                          builder.int32(0));
                  Value present =
                      builder.compare(
                          Comparison.LESS,
                          emission.lanes().multiples(Integer.SIZE, 1),
                          emission.lanes().splat(count));
                  builder.store(masks.of(present), first.get(row));
                }
                goOn(plan.raggedStart());
              })
          .expect(false);
    }
    goOn(Linearization.with(new BitSet(), 0));
  }

  private void emitCopy(Linearization.Copy copy) {
    builder.atEnd(blockFor(copy));
    if (copy.position() == flow.blocks().size()) {
      builder.jump(end);
      return;
    }
    Block block = flow.blocks().get(copy.position());
    List<Value> active =
        copy.isMasked()
            ? waitingFor(copy.position()).stream().<Value>map(builder::load).toList()
            : everyone;
    if (plan.mayBeEmpty(copy)) {
      sideExit(builder.not(masks.any(active)), () -> goOn(plan.waitingDuring(copy)));
    }
    values.enterBlock();
    for (Instruction instruction : block.instructions()) {
      if (instruction.opcode() == Opcode.PHI) {
        List<Instruction> rows = arrivingAt(instruction);
        IntStream.range(0, rows.size())
            .forEach(
                row ->
                    values.define(
                        instruction,
                        row,
                        values.isMask(instruction)
                            ? masks.toBooleans(builder.load(rows.get(row)))
                            : builder.load(rows.get(row))));
      } else if (!instruction.isTerminator()) {
        widener.emit(instruction, active);
      }
    }
    leave(block, copy, active);
  }

  private void leave(Block block, Linearization.Copy copy, List<Value> active) {
    List<Block> targets = flow.successors(block);
    if (targets.isEmpty()) {
      builder.jump(end);
    } else if (emission.shapes().diverges(block)) {
      split(block, copy, active);
    } else {
      if (!targets.getFirst().equals(targets.getLast())) {
        sideExit(
            values.get(block.terminator().operand(0), 0),
            () -> follow(block, targets.getFirst(), copy, active));
      }
      follow(block, targets.getLast(), copy, active);
    }
  }

  /**
   * Emits a divergent branch. With every lane active, it first tests whether they agree after all.
   */
  private void split(Block block, Linearization.Copy copy, List<Value> active) {
    List<Block> targets = flow.successors(block);
    Value condition = block.terminator().operand(0);
    if (!copy.isMasked()) {
      Verdicts.Verdict verdict = new Verdicts(emission).of(condition);
      sideExit(verdict.allTrue(), () -> follow(block, targets.getFirst(), copy, active));
      sideExit(verdict.allFalse(), () -> follow(block, targets.getLast(), copy, active));
    }
    List<Value> taken = byRow(row -> masks.of(values.wide(condition, row)));
    BitSet occupied = plan.waitingDuring(copy);
    send(
        block,
        targets.getFirst(),
        byRow(row -> masks.both(active.get(row), taken.get(row))),
        occupied);
    send(
        block,
        targets.getLast(),
        byRow(row -> masks.both(active.get(row), builder.not(taken.get(row)))),
        occupied);
    goOn(occupied);
  }

  private void follow(Block from, Block to, Linearization.Copy copy, List<Value> active) {
    BitSet occupied = plan.waitingDuring(copy);
    send(from, to, active, occupied);
    goOn(occupied);
  }

  /** Sends lanes along an edge, to wait at its target with their values for its phis. */
  private void send(Block from, Block to, List<Value> lanes, BitSet occupied) {
    int position = flow.position(to);
    boolean joinsOthers = occupied.get(position);
    occupied.set(position);
    List<Instruction> waiting = waitingFor(position);
    for (int row = 0; row < waiting.size(); row++) {
      builder.store(
          joinsOthers ? builder.or(builder.load(waiting.get(row)), lanes.get(row)) : lanes.get(row),
          waiting.get(row));
    }
    for (Instruction phi : to.phis()) {
      Value incoming = phi.incoming(from);
      List<Instruction> rows = arrivingAt(phi);
      boolean scalar = emission.shapes().of(phi).isScalar();
      for (int row = 0; row < rows.size(); row++) {
        Value value =
            scalar
                ? values.get(incoming, row)
                : values.isMask(phi)
                    ? masks.of(values.wide(incoming, row))
                    : values.wide(incoming, row);
        if (joinsOthers && !scalar) {
          Value mask = rows.size() == lanes.size() ? lanes.get(row) : masks.union(lanes);
          value =
              emission.lanes().blend(masks.toBooleans(mask), value, builder.load(rows.get(row)));
        }
        builder.store(value, rows.get(row));
      }
    }
  }

  /** Jumps to the earliest occupied block. It may expect waiters that this path has not brought. */
  private void goOn(BitSet occupied) {
    Linearization.Copy next = plan.next(occupied);
    BitSet vacant = plan.waitingDuring(next);
    vacant.andNot(occupied);
    vacant.stream()
        .filter(position -> position < flow.blocks().size())
        .forEach(
            position ->
                Stream.concat(
                        waitingFor(position).stream(),
                        flow.blocks().get(position).phis().stream()
                            .flatMap(phi -> arrivingAt(phi).stream()))
                    .forEach(variable -> builder.store(variable.allocatedType().zero(), variable)));
    builder.jump(blockFor(next));
  }

  /** Branches to code that ends its own block, and continues in a new one otherwise. */
  private Instruction sideExit(Value condition, Runnable exit) {
    Block taken = builder.newBlock("");
    Block rest = builder.newBlock("");
    Instruction branch = builder.branch(condition, taken, rest);
    builder.atEnd(taken);
    exit.run();
    builder.atEnd(rest);
    return branch;
  }

  private Block blockFor(Linearization.Copy copy) {
    String name =
        copy.position() < flow.blocks().size() ? flow.blocks().get(copy.position()).name() : "idle";
    return emitted.computeIfAbsent(
        copy, _ -> builder.newBlock(name + (copy.isMasked() ? ".masked" : "")));
  }

  private List<Instruction> waitingFor(int position) {
    return waitingLanes.computeIfAbsent(position, _ -> byRow(_ -> builder.variable(masks.type())));
  }

  private List<Instruction> arrivingAt(Instruction phi) {
    return arriving.computeIfAbsent(
        phi,
        _ ->
            IntStream.range(0, emission.rowsOf(phi))
                .mapToObj(
                    _ -> builder.variable(values.isMask(phi) ? masks.type() : values.typeOf(phi)))
                .toList());
  }

  private <T> List<T> byRow(IntFunction<T> row) {
    return IntStream.range(0, emission.gang().rows()).mapToObj(row).toList();
  }
}
