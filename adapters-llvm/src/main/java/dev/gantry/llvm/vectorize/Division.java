package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.DefinedArithmetic;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Emits an integer division or remainder. Processors divide integers one at a time, so a vector of
 * 32-bit ones is divided as doubles, which is exact. No lane traps, idle or not.
 */
final class Division {
  private final Emission emission;
  private final Builder builder;
  private final Instruction division;
  private final int row;
  private final boolean signed;

  Division(Emission emission, Instruction division, int row) {
    this.emission = emission;
    this.division = division;
    this.row = row;
    builder = emission.builder();
    signed = division.opcode() == Opcode.SDIV || division.opcode() == Opcode.SREM;
  }

  Value emit() {
    Values values = emission.values();
    if (emission.shapes().of(division).isUniform()) {
      return asIntegers(values.get(division.operand(0), row), values.get(division.operand(1), row));
    }
    Value dividend = values.wide(division.operand(0), row);
    Value divisor = values.wide(division.operand(1), row);
    int bits = division.type().bits();
    if (divisor.isConstant() || bits > Long.SIZE) {
      return asIntegers(dividend, divisor);
    }
    Shape shape = emission.shapes().of(division.operand(0));
    if (shape.isScalar()
        && shape.stride() == 1
        && emission.shapes().of(division.operand(1)).isUniform()
        && bits >= Integer.SIZE) {
      return ofConsecutive(
          values.get(division.operand(0), row),
          values.get(division.operand(1), row),
          () -> ofAny(dividend, divisor));
    }
    return ofAny(dividend, divisor);
  }

  /**
   * Splitting an id into a row and a column takes one scalar division, if a row outlasts a vector.
   */
  private Value ofConsecutive(Value first, Value divisor, Supplier<Value> otherwise) {
    Lanes lanes = emission.lanes();
    long limit = (long) Integer.MAX_VALUE - lanes.count();
    Value applies =
        builder.and(
            builder.compare(Comparison.UNSIGNED_LESS, first, limit),
            builder.compare(
                Comparison.UNSIGNED_LESS,
                builder.add(divisor, -lanes.count()),
                limit - lanes.count()));
    return Structured.choose(
        builder,
        applies,
        lanes.widen(first.type()),
        () -> {
          Value width = builder.resize(divisor, Integer.SIZE, false);
          Function<Opcode, Value> part =
              opcode -> builder.binary(opcode, builder.resize(first, Integer.SIZE, false), width);
          Value column = lanes.sequence(part.apply(Opcode.UREM), 1);
          Value inNextRow =
              builder.resize(
                  builder.compare(Comparison.AT_LEAST, column, lanes.splat(width)),
                  Integer.SIZE,
                  true);
          Value result =
              isRemainder()
                  ? builder.subtract(column, builder.and(inNextRow, lanes.splat(width)))
                  : builder.subtract(lanes.splat(part.apply(Opcode.UDIV)), inNextRow);
          return builder.resize(result, first.type().bits(), false);
        },
        otherwise);
  }

  private boolean isRemainder() {
    return division.opcode() == Opcode.SREM || division.opcode() == Opcode.UREM;
  }

  private Value ofAny(Value dividend, Value divisor) {
    int bits = division.type().bits();
    if (bits <= Integer.SIZE) {
      boolean fitsSigned =
          signed || bits < Integer.SIZE || emission.shapes().isNonNegative(division.operand(0));
      return asDoubles(dividend, divisor, fitsSigned);
    }
    Masks masks = emission.masks();
    Value small =
        masks.all(
            List.of(
                masks.of(
                    builder.compare(
                        Comparison.UNSIGNED_AT_MOST,
                        builder.or(dividend, divisor),
                        Integer.MAX_VALUE))));
    return Structured.choose(
        builder,
        small,
        dividend.type(),
        () -> asDoubles(dividend, divisor, true),
        () -> asIntegers(dividend, divisor));
  }

  private Value asIntegers(Value dividend, Value divisor) {
    return DefinedArithmetic.divide(builder, division.opcode(), dividend, divisor);
  }

  /**
   * A uniform divisor is replaced by its reciprocal. Moving the dividend half a unit from zero
   * keeps the rounding error of that from crossing a whole number.
   */
  private Value asDoubles(Value dividend, Value divisor, boolean fitsSigned) {
    Type words = dividend.type().withElement(builder.context().integer(Integer.SIZE));
    Value above = toDouble(dividend, fitsSigned);
    Value ratio;
    if (emission.shapes().of(division.operand(1)).isUniform()) {
      Value below = toDouble(emission.values().get(division.operand(1), row), signed);
      Value half =
          signed
              ? builder.intrinsic("llvm.copysign", above.type().constant(0.5), above)
              : above.type().constant(0.5);
      ratio =
          builder.binary(
              Opcode.FMUL,
              builder.binary(Opcode.FADD, above, half),
              emission.lanes().splat(builder.binary(Opcode.FDIV, below.type().constant(1), below)));
    } else {
      ratio = builder.binary(Opcode.FDIV, above, toDouble(divisor, signed));
    }
    Value quotient =
        builder.resize(
            builder.cast(fitsSigned ? Opcode.FP_TO_SI : Opcode.FP_TO_UI, ratio, words),
            division.type().bits(),
            signed);
    return isRemainder()
        ? builder.subtract(dividend, builder.multiply(quotient, divisor))
        : quotient;
  }

  private Value toDouble(Value integer, boolean fitsSigned) {
    Value word = builder.resize(integer, Integer.SIZE, signed);
    return builder.cast(
        fitsSigned ? Opcode.SI_TO_FP : Opcode.UI_TO_FP,
        word,
        word.type().withElement(builder.context().doubleType()));
  }
}
