package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Maps a region's values to the emitted ones. A block may be emitted several times, so a value that
 * another block uses goes through a stack variable, which LLVM later turns back into phis.
 */
final class Values {
  private record Key(Value value, int row) {}

  private record Definition(Value emitted, Block block) {}

  private final Builder builder;
  private final Builder aside;
  private final Shapes shapes;
  private final Lanes lanes;
  private final Masks masks;
  private final Map<Key, List<Definition>> definitions = new HashMap<>();
  private final Map<Key, Instruction> variables = new LinkedHashMap<>();
  private final Map<Key, Value> inThisBlock = new HashMap<>();
  private final Map<Key, Value> recomputed = new HashMap<>();
  private Block start;

  Values(Builder builder, Shapes shapes, Lanes lanes, Masks masks) {
    this.masks = masks;
    this.builder = builder;
    this.shapes = shapes;
    this.lanes = lanes;
    aside = builder.module().builder();
    start = builder.block();
  }

  /** Begins a copy of a block, at the builder's position. */
  void enterBlock() {
    inThisBlock.clear();
    start = builder.block();
  }

  /** Returns the type that stands for a value in one row. */
  Type typeOf(Value value) {
    return shapes.of(value).isScalar() ? value.type() : lanes.widen(value.type());
  }

  /** Whether a value crosses from block to block as a mask. */
  boolean isMask(Value value) {
    return value.type().isBoolean() && !shapes.of(value).isScalar();
  }

  void define(Instruction value, int row, Value emitted) {
    var key = new Key(value, row);
    inThisBlock.put(key, emitted);
    definitions
        .computeIfAbsent(key, _ -> new ArrayList<>())
        .add(new Definition(emitted, builder.block()));
  }

  /** Returns a value as its shape stores it: a scalar for the first lane, or else a wide value. */
  Value get(Value value, int row) {
    if (!(value instanceof Instruction)) {
      return value.isUndefined() ? value.type().zero() : value;
    }
    Value fresh = recomputed.get(keyOf(value, row));
    return fresh != null
        ? fresh
        : inThisBlock.computeIfAbsent(
            keyOf(value, row),
            key -> {
              Value stored =
                  aside
                      .atStart(start)
                      .load(
                          variables.computeIfAbsent(
                              key,
                              _ -> builder.variable(isMask(value) ? masks.type() : typeOf(value))));
              return isMask(value) ? masks.with(aside).toBooleans(stored) : stored;
            });
  }

  /** Returns a value in every lane. */
  Value wide(Value value, int row) {
    Shape shape = shapes.of(value);
    Value stored = get(value, row);
    return shape.isUniform()
        ? lanes.splat(stored)
        : shape.isScalar() ? lanes.sequence(stored, shape.stride()) : stored;
  }

  /** Returns a value in one lane. */
  Value inLane(Value value, int row, Value lane) {
    Shape shape = shapes.of(value);
    Value stored = get(value, row);
    if (!shape.isScalar()) {
      return lanes.extract(stored, lane, value.type());
    }
    if (shape.isUniform()) {
      return stored;
    }
    Value distance = builder.multiply(lane, shape.stride());
    return stored.type().isPointer()
        ? builder.advance(stored, distance)
        : builder.add(stored, builder.resize(distance, stored.type().bits(), true));
  }

  /** Fills the variables, once every block is complete. */
  void finish() {
    variables.forEach(
        (key, variable) ->
            definitions
                .getOrDefault(key, List.of())
                .forEach(
                    definition -> {
                      aside.before(definition.block().terminator());
                      aside.store(
                          isMask(key.value())
                              ? masks.with(aside).of(definition.emitted())
                              : definition.emitted(),
                          variable);
                    }));
  }

  /**
   * Runs code with the lanes of some values computed anew. In a rare path, that spares the usual
   * one from computing them at all.
   */
  <T> T withRecomputed(
      List<Value> wanted, int row, Function<Instruction, Value> emit, Supplier<T> code) {
    wanted.forEach(value -> recompute(value, row, emit));
    T result = code.get();
    recomputed.clear();
    return result;
  }

  private void recompute(Value value, int row, Function<Instruction, Value> emit) {
    if (value instanceof Instruction computed
        && !shapes.of(value).isScalar()
        && !recomputed.containsKey(keyOf(value, row))) {
      computed.inputs().forEach(input -> recompute(input, row, emit));
      recomputed.put(keyOf(value, row), emit.apply(computed));
    }
  }

  private Key keyOf(Value value, int row) {
    return new Key(value, shapes.of(value).perRow() ? row : 0);
  }
}
