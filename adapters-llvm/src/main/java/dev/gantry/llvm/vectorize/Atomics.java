package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.AtomicOperation;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Emits atomic operations. One thread runs a whole group, so those on local memory are plain loads
 * and stores. Lanes that all update one address combine their operands first.
 */
final class Atomics {
  private final Emission emission;
  private final Builder builder;
  private final Values values;
  private final Locations locations;

  Atomics(Emission emission, Locations locations) {
    this.emission = emission;
    this.locations = locations;
    builder = emission.builder();
    values = emission.values();
  }

  /** Whether the lanes of an atomic operation become a single one. */
  static boolean combines(Instruction atomic, Shapes shapes) {
    if (atomic.opcode() != Opcode.ATOMIC_UPDATE || !shapes.of(atomic.address()).isUniform()) {
      return false;
    }
    return switch (atomic.atomicOperation()) {
      case ADD, SUB -> true;
      case EXCHANGE, OTHER -> false;
      case AND, OR, XOR, SMAX, SMIN, UMAX, UMIN, FADD -> !atomic.isUsed();
    };
  }

  Value emit(Instruction atomic, int row, Value mask) {
    if (emission.gang().size() == 1) {
      return perform(atomic, values.get(atomic.address(), row), input -> values.get(input, row));
    }
    if (combines(atomic, emission.shapes())) {
      return combined(atomic, row, mask);
    }
    UnaryOperator<Value> address = locations.of(atomic.address(), row).byLane(builder);
    return emission.laneByLane(
        atomic,
        mask,
        lane -> perform(atomic, address.apply(lane), input -> values.inLane(input, row, lane)));
  }

  private Value combined(Instruction update, int row, Value mask) {
    AtomicOperation operation = update.atomicOperation();
    Lanes lanes = emission.lanes();
    Value operands =
        builder.select(
            emission.masks().toBooleans(mask),
            values.wide(update.operand(1), row),
            lanes.splat(operation.identity(update.type())));
    String reduction =
        operation == AtomicOperation.SUB ? "add" : operation.name().toLowerCase(Locale.ROOT);
    Value total =
        operation == AtomicOperation.FADD
            ? sumOf(operands)
            : builder.intrinsic("llvm.vector.reduce." + reduction, operands);
    Value before = lanes.splat(perform(update, values.get(update.address(), row), _ -> total));
    if (!update.isUsed()) {
      return before;
    }
    Value sums = operands;
    for (int distance = 1; distance < lanes.count(); distance *= 2) {
      int back = distance;
      sums =
          builder.add(
              sums,
              builder.shuffle(
                  sums,
                  sums.type().zero(),
                  lanes.count(),
                  lane -> lane < back ? lanes.count() : lane - back));
    }
    return apply(operation, before, builder.subtract(sums, operands));
  }

  private Value perform(Instruction atomic, Value address, UnaryOperator<Value> operand) {
    boolean exchange = atomic.opcode() == Opcode.COMPARE_EXCHANGE;
    if (!Locations.isThreadPrivate(atomic.address(), emission.layout())
        || (!exchange && atomic.atomicOperation() == AtomicOperation.OTHER)) {
      return emission.copy(
          atomic,
          input ->
              input.equals(atomic.address())
                  ? builder.toAddressSpaceOf(input.type(), address)
                  : operand.apply(input));
    }
    Value old = builder.load(atomic.accessType(), address);
    if (!exchange) {
      builder.store(
          apply(atomic.atomicOperation(), old, operand.apply(atomic.operand(1))), address);
      return old;
    }
    Value matches = builder.compare(Comparison.EQUAL, old, operand.apply(atomic.operand(1)));
    builder.store(builder.select(matches, operand.apply(atomic.operand(2)), old), address);
    return builder.compose(atomic.type(), member -> member == 0 ? old : matches);
  }

  private Value apply(AtomicOperation operation, Value old, Value operand) {
    return switch (operation) {
      case EXCHANGE -> operand;
      case ADD, SUB, AND, OR, XOR, FADD ->
          builder.binary(Opcode.valueOf(operation.name()), old, operand);
      case SMAX, SMIN, UMAX, UMIN ->
          builder.intrinsic("llvm." + operation.name().toLowerCase(Locale.ROOT), old, operand);
      case OTHER -> throw new IllegalArgumentException("stays atomic");
    };
  }

  private Value sumOf(Value floats) {
    int half = floats.type().length() / 2;
    return half == 0
        ? builder.member(floats, 0)
        : sumOf(
            builder.binary(
                Opcode.FADD,
                builder.shuffle(floats, half, lane -> lane),
                builder.shuffle(floats, half, lane -> half + lane)));
  }
}
