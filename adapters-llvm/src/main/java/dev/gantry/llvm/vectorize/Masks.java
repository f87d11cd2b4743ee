package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Builds operations on masks, which say which lanes of a row are active.
 *
 * <p>Without mask registers, a mask is a vector of 32-bit lanes that are all ones or all zeros. A
 * vector of booleans would be packed and unpacked each time that it crossed into another block.
 */
final class Masks {
  private final Builder builder;
  private final Machine machine;
  private final int lanes;
  private final Type type;

  /** The mask that each vector of booleans was made from. */
  private final Map<Value, Value> origins;

  Masks(Builder builder, Machine machine, int lanes) {
    this(builder, machine, lanes, new HashMap<>());
  }

  private Masks(Builder builder, Machine machine, int lanes, Map<Value, Value> origins) {
    this.origins = origins;
    this.builder = builder;
    this.machine = machine;
    this.lanes = lanes;
    type = builder.context().integer(machine.predicated() ? 1 : Integer.SIZE).vector(lanes);
  }

  /** Returns the same operations, built elsewhere. */
  Masks with(Builder other) {
    return new Masks(other, machine, lanes, origins);
  }

  Type type() {
    return type;
  }

  Value none() {
    return type.zero();
  }

  Value everyLane() {
    return type.constant(-1);
  }

  boolean isEveryLane(Value mask) {
    return mask.equals(everyLane());
  }

  /**
   * Returns a mask that LLVM cannot trace back to its booleans, and in which an idle lane with an
   * undefined value is harmless.
   */
  Value of(Value booleans) {
    Value known = origins.get(booleans);
    return known != null
        ? known
        : builder.freeze(builder.resize(booleans, type.element().bits(), true));
  }

  Value toBooleans(Value mask) {
    Value booleans = machine.predicated() ? mask : builder.compare(Comparison.LESS, mask, 0);
    origins.put(booleans, mask);
    return booleans;
  }

  Value both(Value mask, Value other) {
    return isEveryLane(mask) ? other : builder.and(mask, other);
  }

  Value union(List<Value> masks) {
    return masks.stream().reduce(builder::or).orElseThrow();
  }

  Value any(List<Value> masks) {
    return builder.compare(Comparison.NOT_EQUAL, packed(folded(union(masks), builder::or)), 0);
  }

  Value all(List<Value> masks) {
    return builder.compare(
        Comparison.EQUAL,
        packed(folded(masks.stream().reduce(builder::and).orElseThrow(), builder::and)),
        -1);
  }

  /** Returns a 64-bit integer with a bit for each active lane. */
  Value bits(Value mask) {
    return isEveryLane(mask)
        ? builder.int64(-1L >>> (Long.SIZE - lanes))
        : builder.resize(packed(mask), Long.SIZE, false);
  }

  /** Returns the number of the first active lane, of which there must be one. */
  Value first(Value mask) {
    return isEveryLane(mask) ? builder.int64(0) : lowest(bits(mask));
  }

  Value last(Value mask) {
    return isEveryLane(mask)
        ? builder.int64(lanes - 1L)
        : builder.subtract(
            builder.int64(Long.SIZE - 1),
            builder.intrinsic("llvm.ctlz", bits(mask), builder.context().integer(1).constant(1)));
  }

  /** Runs code for each active lane in turn, of which there must be one. */
  void forEachLane(Value mask, Consumer<Value> body) {
    if (isEveryLane(mask)) {
      IntStream.range(0, lanes).forEach(lane -> body.accept(builder.int64(lane)));
    } else {
      loopOverLanes(mask, body);
    }
  }

  /** Does the same with one copy of the code, even for a full mask. */
  void loopOverLanes(Value mask, Consumer<Value> body) {
    Structured.repeat(
        builder,
        bits(mask),
        left -> {
          body.accept(lowest(left));
          return builder.and(left, builder.add(left, -1));
        },
        left -> builder.compare(Comparison.NOT_EQUAL, left, 0));
  }

  private Value lowest(Value bits) {
    return builder.intrinsic("llvm.cttz", bits, builder.context().integer(1).constant(1));
  }

  private Value packed(Value mask) {
    return builder.cast(
        Opcode.BITCAST, toBooleans(mask), builder.context().integer(mask.type().length()));
  }

  /** Combines the halves of a vector of words until it fits one register. */
  Value folded(Value mask, BinaryOperator<Value> operation) {
    int half = mask.type().length() / 2;
    return half < machine.lanes()
        ? mask
        : folded(
            operation.apply(
                builder.shuffle(mask, half, lane -> lane),
                builder.shuffle(mask, half, lane -> half + lane)),
            operation);
  }
}
