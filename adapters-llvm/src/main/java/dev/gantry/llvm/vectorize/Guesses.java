package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.DefinedArithmetic;
import java.util.List;
import java.util.Set;

/**
 * Tests with scalar code whether a value has its likely stride, by following how it was computed.
 * An index that is clamped to an image, for example, is consecutive if its first and last lanes are
 * not clamped. Away from the edges, the vector of indices is then never built.
 */
final class Guesses {
  /** If the test holds, the lanes are the first value plus multiples of the shape's stride. */
  record Guess(Value first, Value holds) {}

  private static final int MAX_DEPTH = 10;

  private final Emission emission;
  private final Builder builder;
  private final Shapes shapes;
  private final int lanes;

  Guesses(Emission emission) {
    this.emission = emission;
    builder = emission.builder();
    shapes = emission.shapes();
    lanes = emission.lanes().count();
  }

  static boolean canGuess(Value value, Shapes shapes) {
    return canGuess(value, shapes, MAX_DEPTH);
  }

  static boolean canGuess(Address address, Shapes shapes) {
    return shapes.of(address.root()).isScalar()
        && address.terms().stream().allMatch(term -> canGuess(term.index(), shapes));
  }

  private static boolean canGuess(Value value, Shapes shapes, int depth) {
    Shape shape = shapes.of(value);
    if (shape.isScalar()) {
      return true;
    }
    if (depth == 0
        || !shape.hasStride()
        || !(value instanceof Instruction computed)
        || !value.type().isInteger()
        || !Arithmetic.widens(computed)
        || !computed.inputs().stream().allMatch(input -> canGuess(input, shapes, depth - 1))) {
      return false;
    }
    boolean byUniform =
        computed.inputs().size() == 2
            && shapes.of(computed.operand(1)).isUniform()
            && shapes.of(computed.operand(0)).stride() == 1;
    return isLinear(computed, shapes)
        || switch (computed.opcode()) {
          case SEXT, ZEXT -> true;
          case CALL ->
              !computed.intrinsic().equals("llvm.abs")
                  && computed.inputs().stream()
                          .filter(input -> shapes.of(input).stride() != 0)
                          .count()
                      == 1;
          case UDIV, SDIV, UREM, SREM, LSHR, ASHR, AND, OR, XOR -> byUniform;
          default -> false;
        };
  }

  /** Whether the operation on the first lanes gives the first lane, with no further condition. */
  private static boolean isLinear(Instruction value, Shapes shapes) {
    return value.isAddition()
        || Address.factorOf(value).isPresent()
        || Set.of(Opcode.SUB, Opcode.TRUNC, Opcode.FREEZE).contains(value.opcode())
        || (!value.opcode().isIntegerDivision()
            && value.inputs().stream().allMatch(input -> shapes.of(input).stride() == 0));
  }

  Guess of(Value value, int row) {
    if (shapes.of(value).isScalar()) {
      return new Guess(emission.values().get(value, row), builder.context().integer(1).constant(1));
    }
    var computed = (Instruction) value;
    List<Guess> inputs = computed.inputs().stream().map(input -> of(input, row)).toList();
    List<Value> firsts = inputs.stream().map(Guess::first).toList();
    Value given = inputs.stream().map(Guess::holds).reduce(builder::and).orElseThrow();
    Guess own = derive(computed, firsts);
    return new Guess(own.first(), builder.and(given, own.holds()));
  }

  /** Returns the guess for an address, whose first value is the offset from its root. */
  Guess of(Address address, int row) {
    var sum =
        new Guess(builder.int64(address.constant()), builder.context().integer(1).constant(1));
    for (Address.Term term : address.terms()) {
      Guess index = of(term.index(), row);
      long stride = shapes.of(term.index()).stride();
      Guess wide =
          extended(
              index.first(),
              stride,
              Long.SIZE,
              !term.unsigned() || (stride != 0 && shapes.staysSmall(term)));
      Value holds =
          shapes.staysSmall(term) ? index.holds() : builder.and(index.holds(), wide.holds());
      sum =
          new Guess(
              builder.add(sum.first(), builder.multiply(wide.first(), term.scale())),
              builder.and(sum.holds(), holds));
    }
    return sum;
  }

  private Guess derive(Instruction value, List<Value> firsts) {
    Value first = firsts.getFirst();
    Value always = builder.context().integer(1).constant(1);
    if (isLinear(value, shapes)) {
      return new Guess(
          value.isAddition() ? builder.add(first, firsts.get(1)) : apply(value, firsts), always);
    }
    long stride = shapes.of(value).stride();
    if (value.opcode().isExtension()) {
      return extended(first, stride, value.type().bits(), value.opcode() == Opcode.SEXT);
    }
    Value other = firsts.get(1);
    if (value.opcode().isIntegerDivision()) {
      return divided(first, other, stride == 0);
    }
    if (value.opcode() == Opcode.CALL) {
      int side = shapes.of(value.operand(0)).stride() != 0 ? 0 : 1;
      return unclamped(value.intrinsic(), firsts.get(side), firsts.get(1 - side), stride);
    }
    Value result = apply(value, firsts);
    Value last = builder.add(first, lanes - 1L);
    return new Guess(
        result,
        switch (value.opcode()) {
          case LSHR, ASHR ->
              builder.compare(Comparison.EQUAL, result, apply(value, List.of(last, other)));
          case AND ->
              stride == 0
                  ? isAligned(builder.or(first, other))
                  : builder.and(
                      builder.compare(
                          Comparison.EQUAL, builder.and(other, builder.add(other, 1)), 0),
                      builder.and(
                          builder.compare(Comparison.UNSIGNED_AT_LEAST, other, lanes - 1L),
                          builder.compare(
                              Comparison.UNSIGNED_LESS, result, builder.and(last, other))));
          default -> isAligned(builder.or(first, other));
        });
  }

  private Guess extended(Value first, long stride, int bits, boolean signed) {
    long reach = stride * (lanes - 1);
    Value wide = builder.resize(first, bits, signed);
    return new Guess(
        wide,
        builder.compare(
            Comparison.EQUAL,
            builder.add(wide, reach),
            builder.resize(builder.add(first, reach), bits, signed)));
  }

  private Guess divided(Value first, Value divisor, boolean quotient) {
    Value safe = DefinedArithmetic.safeDivisor(builder, Opcode.UDIV, divisor);
    Value column = builder.binary(Opcode.UREM, first, safe);
    Value natural =
        builder.compare(
            Comparison.AT_LEAST,
            builder.or(builder.or(first, builder.add(first, lanes)), divisor),
            0);
    return new Guess(
        quotient ? builder.binary(Opcode.UDIV, first, safe) : column,
        builder.and(
            natural,
            builder.compare(Comparison.UNSIGNED_AT_MOST, builder.add(column, lanes), divisor)));
  }

  private Guess unclamped(String intrinsic, Value first, Value bound, long stride) {
    long reach = stride * (lanes - 1);
    Value lowest = builder.add(first, Math.min(reach, 0));
    Value highest = builder.add(first, Math.max(reach, 0));
    Comparison atMost =
        intrinsic.startsWith("llvm.s") ? Comparison.AT_MOST : Comparison.UNSIGNED_AT_MOST;
    Value inside =
        intrinsic.endsWith("min")
            ? builder.compare(atMost, highest, bound)
            : builder.compare(atMost, bound, lowest);
    return new Guess(first, builder.and(inside, builder.compare(atMost, lowest, highest)));
  }

  private Value isAligned(Value bits) {
    return builder.compare(Comparison.EQUAL, builder.binary(Opcode.AND, bits, lanes - 1L), 0);
  }

  private Value apply(Instruction operation, List<Value> inputs) {
    Instruction copy = builder.copy(operation, inputs);
    copy.allowWrapping();
    return copy;
  }
}
