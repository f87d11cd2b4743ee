package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Decides whether all the lanes of a gang agree on a condition. Scalar code is enough when the
 * condition only compares strided values with uniform ones, as a test of a range's edge does.
 */
final class Verdicts {
  /** Two scalar tests. Both are false if the lanes differ, and may be if they wrap around. */
  record Verdict(Value allTrue, Value allFalse) {
    Verdict negated() {
      return new Verdict(/* allTrue= */ allFalse, /* allFalse= */ allTrue);
    }
  }

  private static final int MAX_DEPTH = 8;

  private final Builder builder;
  private final Emission emission;

  Verdicts(Emission emission) {
    this.emission = emission;
    builder = emission.builder();
  }

  static boolean canDecide(Value condition, Shapes shapes) {
    return condition.type().isBoolean() && canDecide(condition, shapes, MAX_DEPTH);
  }

  private static boolean canDecide(Value condition, Shapes shapes, int depth) {
    if (shapes.of(condition).isUniform()) {
      return true;
    }
    return depth > 0
        && switch (condition.opcode()) {
          case AND, OR, XOR, SELECT, FREEZE ->
              condition.operands().stream()
                  .allMatch(operand -> canDecide(operand, shapes, depth - 1));
          case ICMP ->
              condition.operand(0).type().isInteger()
                  && condition.operand(0).type().bits() >= Integer.SIZE
                  && condition.operands().stream()
                      .allMatch(operand -> Guesses.canGuess(operand, shapes))
                  && (movesInStep(condition, shapes)
                      || condition.operands().stream().map(shapes::of).anyMatch(Shape::isUniform));
          default -> false;
        };
  }

  /** Whether a comparison's sides have one stride, as the ends of a window around an id do. */
  private static boolean movesInStep(Value test, Shapes shapes) {
    return shapes.of(test.operand(0)).stride() == shapes.of(test.operand(1)).stride();
  }

  Verdict of(Value condition) {
    if (!canDecide(condition, emission.shapes())) {
      Masks masks = emission.masks();
      List<Value> rows =
          IntStream.range(0, emission.rowsOf(condition))
              .mapToObj(row -> masks.of(emission.values().wide(condition, row)))
              .toList();
      return new Verdict(masks.all(rows), builder.not(masks.any(rows)));
    }
    return IntStream.range(0, emission.rowsOf(condition))
        .mapToObj(row -> of(condition, row))
        .reduce(
            (one, other) ->
                new Verdict(
                    builder.and(one.allTrue(), other.allTrue()),
                    builder.and(one.allFalse(), other.allFalse())))
        .orElseThrow();
  }

  private Verdict of(Value condition, int row) {
    if (emission.shapes().of(condition).isUniform()) {
      Value value = emission.values().get(condition, row);
      return new Verdict(value, builder.not(value));
    }
    IntFunction<Verdict> operand = position -> of(condition.operand(position), row);
    return switch (condition.opcode()) {
      case FREEZE -> operand.apply(0);
      case AND -> both(operand.apply(0), operand.apply(1));
      case OR -> either(operand.apply(0), operand.apply(1));
      case XOR -> choice(operand.apply(0), operand.apply(1).negated(), operand.apply(1));
      case SELECT -> choice(operand.apply(0), operand.apply(1), operand.apply(2));
      default -> ofComparison((Instruction) condition, row);
    };
  }

  private Verdict both(Verdict one, Verdict other) {
    return new Verdict(
        builder.and(one.allTrue(), other.allTrue()), builder.or(one.allFalse(), other.allFalse()));
  }

  private Verdict either(Verdict one, Verdict other) {
    return both(one.negated(), other.negated()).negated();
  }

  private Verdict choice(Verdict condition, Verdict whenTrue, Verdict whenFalse) {
    BinaryOperator<Value> holds =
        (first, second) ->
            builder.or(
                builder.and(first, second),
                builder.or(
                    builder.and(condition.allTrue(), first),
                    builder.and(condition.allFalse(), second)));
    return new Verdict(
        holds.apply(whenTrue.allTrue(), whenFalse.allTrue()),
        holds.apply(whenTrue.allFalse(), whenFalse.allFalse()));
  }

  /** Every lane has the outcome of the first, unless a side wraps around among them. */
  private Verdict ofSidesInStep(Instruction test, int row) {
    long reach = emission.shapes().of(test.operand(0)).stride() * (emission.lanes().count() - 1);
    Comparison ordered =
        test.comparison().isSigned() ? Comparison.AT_MOST : Comparison.UNSIGNED_AT_MOST;
    List<Guesses.Guess> sides =
        test.operands().stream().map(side -> new Guesses(emission).of(side, row)).toList();
    Value holds =
        sides.stream()
            .map(
                side ->
                    builder.and(
                        side.holds(),
                        builder.compare(
                            ordered,
                            builder.add(side.first(), Math.min(reach, 0)),
                            builder.add(side.first(), Math.max(reach, 0)))))
            .reduce(builder::and)
            .orElseThrow();
    Value outcome =
        builder.compare(test.comparison(), sides.getFirst().first(), sides.getLast().first());
    return new Verdict(builder.and(holds, outcome), builder.and(holds, builder.not(outcome)));
  }

  private Verdict ofComparison(Instruction test, int row) {
    if (movesInStep(test, emission.shapes())) {
      return ofSidesInStep(test, row);
    }
    int side = emission.shapes().of(test.operand(0)).isUniform() ? 1 : 0;
    Comparison comparison = side == 0 ? test.comparison() : test.comparison().swapped();
    long reach = emission.shapes().of(test.operand(side)).stride() * (emission.lanes().count() - 1);
    Guesses.Guess guess = new Guesses(emission).of(test.operand(side), row);
    Verdict verdict =
        ofSequence(
            comparison,
            builder.add(guess.first(), Math.min(reach, 0)),
            Math.abs(reach),
            emission.values().get(test.operand(1 - side), row));
    return new Verdict(
        builder.and(guess.holds(), verdict.allTrue()),
        builder.and(guess.holds(), verdict.allFalse()));
  }

  private Verdict ofSequence(Comparison comparison, Value lowest, long reach, Value bound) {
    if (reach == 0) {
      Value outcome = builder.compare(comparison, lowest, bound);
      return new Verdict(outcome, builder.not(outcome));
    }
    if (comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL) {
      var equal =
          new Verdict(
              builder.context().integer(1).zero(),
              builder.compare(Comparison.UNSIGNED_GREATER, builder.subtract(bound, lowest), reach));
      return comparison == Comparison.EQUAL ? equal : equal.negated();
    }
    Value highest = builder.add(lowest, reach);
    Value ordered =
        builder.compare(
            comparison.isSigned() ? Comparison.LESS : Comparison.UNSIGNED_LESS, lowest, highest);
    boolean trueWhenLow = comparison.holdsWhenLess();
    return new Verdict(
        builder.and(ordered, builder.compare(comparison, trueWhenLow ? highest : lowest, bound)),
        builder.and(
            ordered, builder.compare(comparison.negated(), trueWhenLow ? lowest : highest, bound)));
  }
}
