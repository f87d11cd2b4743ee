package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What the parts of the vectoriser share while they emit one region. */
record Emission(
    Builder builder,
    Machine machine,
    Gang gang,
    Shapes shapes,
    Lanes lanes,
    Masks masks,
    Values values,
    Surroundings surroundings) {

  static Emission of(
      Builder builder, Machine machine, Gang gang, Shapes shapes, Surroundings surroundings) {
    var lanes = new Lanes(builder, gang.lanes());
    var masks = new Masks(builder, machine, gang.lanes());
    return new Emission(
        builder,
        machine,
        gang,
        shapes,
        lanes,
        masks,
        new Values(builder, shapes, lanes, masks),
        surroundings);
  }

  DataLayout layout() {
    return builder.module().layout();
  }

  /** Returns how many times a value is computed: once, or once for each row. */
  int rowsOf(Value value) {
    return shapes.of(value).perRow() ? gang.rows() : 1;
  }

  /** Copies an instruction, with the inputs that a function gives for its own. */
  Instruction copy(Instruction instruction, UnaryOperator<Value> input) {
    Instruction copy = builder.copy(instruction, instruction.inputs().stream().map(input).toList());
    // The first lane may be idle, and have values that the program never does.
    copy.allowWrapping();
    return copy;
  }

  /**
   * Runs scalar code once for each active lane, and gathers its results. This is how anything is
   * done that has no vector form.
   */
  Value laneByLane(Instruction instruction, Value mask, UnaryOperator<Value> codeForLane) {
    BiConsumer<Value, Consumer<Value>> each =
        instruction.opcode() == Opcode.CALL ? masks::loopOverLanes : masks::forEachLane;
    if (!instruction.isUsed()) {
      each.accept(
          mask,
          lane -> {
            var _ = codeForLane.apply(lane);
          });
      return instruction.type().isVoid() ? mask : lanes.widen(instruction.type()).zero();
    }
    Instruction result = builder.variable(lanes.widen(instruction.type()));
    builder.store(result.allocatedType().zero(), result);
    each.accept(
        mask,
        lane -> {
          Value value = codeForLane.apply(lane);
          builder.store(lanes.insert(builder.load(result), lane, value), result);
        });
    return builder.load(result);
  }

  Value replicate(Instruction instruction, int row, Value mask) {
    return laneByLane(
        instruction, mask, lane -> copy(instruction, input -> values.inLane(input, row, lane)));
  }
}
