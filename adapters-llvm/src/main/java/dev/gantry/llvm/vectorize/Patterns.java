package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Guesses how the lanes of an index such as {@code x / 2} or {@code x ^ 1} lie around the first. If
 * they keep close together, one load and a shuffle can stand in for a gather. The guess assumes an
 * aligned first lane, so it must be tested as the kernel runs.
 */
final class Patterns {
  private static final int MAX_DEPTH = 6;

  private final Shapes shapes;
  private final int lanes;

  Patterns(Shapes shapes, int lanes) {
    this.shapes = shapes;
    this.lanes = lanes;
  }

  /** Returns each lane's index less the first lane's, for an address with one varying term. */
  Optional<long[]> of(Address address, long elementSize) {
    List<Address.Term> varying =
        address.terms().stream().filter(term -> !shapes.of(term.index()).isUniform()).toList();
    if (varying.size() != 1
        || varying.getFirst().scale() != elementSize
        || !shapes.of(address.root()).isUniform()) {
      return Optional.empty();
    }
    return of(varying.getFirst().index(), MAX_DEPTH)
        .map(values -> LongStream.of(values).map(value -> value - values[0]).toArray())
        .filter(
            offsets -> LongStream.of(offsets).allMatch(offset -> Math.abs(offset) < 2L * lanes));
  }

  private Optional<long[]> of(Value value, int depth) {
    Shape shape = shapes.of(value);
    if (shape.isScalar()) {
      return Optional.of(byLane(lane -> value.asLong().orElse(lane * shape.stride())));
    }
    if (depth == 0 || !(value instanceof Instruction computed)) {
      return Optional.empty();
    }
    if (computed.opcode().isExtension() || computed.opcode() == Opcode.TRUNC) {
      return of(computed.operand(0), depth - 1);
    }
    return operation(computed)
        .flatMap(
            operation ->
                of(computed.operand(0), depth - 1)
                    .flatMap(
                        left ->
                            of(computed.operand(1), depth - 1)
                                .map(
                                    right ->
                                        byLane(
                                            lane ->
                                                operation.applyAsLong(left[lane], right[lane])))));
  }

  private static Optional<LongBinaryOperator> operation(Instruction computed) {
    if (computed.isAddition()) {
      return Optional.of(Long::sum);
    }
    if (!computed.opcode().isBinary() || computed.operand(1).asLong().orElse(0) == 0) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (computed.opcode()) {
          case AND -> (left, right) -> left & right;
          case OR -> (left, right) -> left | right;
          case XOR -> (left, right) -> left ^ right;
          case MUL -> (left, right) -> left * right;
          case SHL -> (left, right) -> left << right;
          case LSHR, ASHR -> (left, right) -> left >> right;
          case UDIV, SDIV ->
              Long.bitCount(computed.operand(1).asLong().orElse(0)) == 1
                  ? (left, right) -> left / right
                  : null;
          default -> null;
        });
  }

  private long[] byLane(IntToLongFunction value) {
    return IntStream.range(0, lanes).mapToLong(value).toArray();
  }
}
