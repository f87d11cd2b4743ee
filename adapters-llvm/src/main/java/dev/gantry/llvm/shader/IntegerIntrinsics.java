package dev.gantry.llvm.shader;

import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Opcode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** LLVM's intrinsics on integers, for one lane. */
record IntegerIntrinsics(Code code, Integers integers) {
  /** Takes the name without {@code llvm.}, and returns nothing for one that is not of this kind. */
  Optional<Scalar> apply(String name, List<Scalar> arguments, Form result) {
    Scalar a = arguments.getFirst();
    Scalar b = arguments.get(Math.min(1, arguments.size() - 1));
    Form form = a.form();
    Scalar zero = form.constant(0);
    return Optional.ofNullable(
        switch (name) {
          case "smin" -> integers.pick(Comparison.LESS, a, b);
          case "smax" -> integers.pick(Comparison.GREATER, a, b);
          case "umin" -> integers.pick(Comparison.UNSIGNED_LESS, a, b);
          case "umax" -> integers.pick(Comparison.UNSIGNED_GREATER, a, b);
          case "abs" -> integers.pick(Comparison.GREATER, a, integers.binary(Opcode.SUB, zero, a));
          case "scmp" -> ordering(Comparison.LESS, a, b, result);
          case "ucmp" -> ordering(Comparison.UNSIGNED_LESS, a, b, result);
          case "uadd.sat" -> saturated("uadd", a, b, form.constant(-1));
          case "usub.sat" -> saturated("usub", a, b, zero);
          case "sadd.sat", "ssub.sat" -> saturated(name.substring(0, 4), a, b, limitTowards(a));
          case "ctpop" -> count("count_ones", a, 0);
          case "ctlz" -> count("leading_zeros", a, form.bits() - form.container().bits());
          case "cttz" -> trailingZeros(a);
          case "bswap" -> reversed(a, Byte.SIZE);
          case "bitreverse" -> reversed(a, 1);
          case "fshl", "fshr" -> funnel(name.equals("fshl"), a, b, arguments.get(2));
          case "ptrmask" -> integers.binary(Opcode.AND, a, b);
          default -> null;
        });
  }

  /** Returns the wrapped result of an operation such as {@code sadd}, and whether it overflowed. */
  List<Scalar> withOverflow(String operation, Scalar a, Scalar b) {
    Opcode opcode = Opcode.valueOf(operation.substring(1).toUpperCase(Locale.ROOT));
    boolean signed = operation.startsWith("s");
    Scalar result = integers.binary(opcode, a, b);
    Scalar overflows;
    if (opcode == Opcode.MUL) {
      if (a.form().isWide()) {
        throw new Untranslatable("checked multiplication of integers of over 64 bits");
      }
      Form twice = Form.integer(2 * a.form().bits());
      Scalar product =
          integers.binary(
              opcode, integers.resize(a, twice, signed), integers.resize(b, twice, signed));
      overflows =
          integers.compare(Comparison.NOT_EQUAL, product, integers.resize(result, twice, signed));
    } else if (signed) {
      Scalar movesDown =
          integers.compare(opcode == Opcode.ADD ? Comparison.LESS : Comparison.GREATER, b, 0);
      overflows =
          integers.binary(Opcode.XOR, movesDown, integers.compare(Comparison.LESS, result, a));
    } else {
      overflows =
          integers.compare(
              opcode == Opcode.ADD ? Comparison.UNSIGNED_LESS : Comparison.UNSIGNED_GREATER,
              result,
              a);
    }
    return List.of(result, overflows);
  }

  private Scalar saturated(String operation, Scalar a, Scalar b, Scalar limit) {
    List<Scalar> outcome = withOverflow(operation, a, b);
    return code.select(outcome.getLast(), limit, outcome.getFirst());
  }

  /** Returns the lowest signed value for a negative one, and else the highest. */
  private Scalar limitTowards(Scalar value) {
    Scalar highest = integers.binary(Opcode.LSHR, value.form().constant(-1), 1);
    return integers.binary(
        Opcode.XOR, highest, integers.binary(Opcode.ASHR, value, value.form().bits() - 1));
  }

  private Scalar ordering(Comparison less, Scalar a, Scalar b, Form result) {
    return code.select(
        integers.compare(less, a, b),
        result.constant(-1),
        integers.resize(integers.compare(Comparison.NOT_EQUAL, a, b), result, false));
  }

  private Scalar count(String function, Scalar value, int excess) {
    Scalar counted = code.call(Form.INT, function, Integers.unsigned(value));
    return integers.resize(integers.binary(Opcode.ADD, counted, excess), value.form(), false);
  }

  private Scalar trailingZeros(Scalar value) {
    Scalar below =
        integers.binary(
            Opcode.AND,
            integers.binary(Opcode.XOR, value, -1),
            integers.binary(Opcode.ADD, value, -1));
    return count("count_ones", below, 0);
  }

  private Scalar reversed(Scalar value, int unit) {
    Form form = value.form();
    if (unit == 1 && form.bits() <= Integer.SIZE) {
      return integers.wrapped(
          form,
          "bitfieldReverse(" + Integers.unsigned(value) + ") >> " + (Integer.SIZE - form.bits()));
    }
    List<Scalar> units =
        integers.regroup(
            List.of(value), Collections.nCopies(form.bits() / unit, Form.integer(unit)));
    return integers.regroup(units.reversed(), List.of(form)).getFirst();
  }

  /** The other word is shifted in two steps, as a shift by the whole width is undefined. */
  private Scalar funnel(boolean left, Scalar high, Scalar low, Scalar amount) {
    int bits = high.form().bits();
    Scalar shift =
        Integer.bitCount(bits) == 1
            ? integers.binary(Opcode.AND, amount, bits - 1)
            : integers.binary(Opcode.UREM, amount, bits);
    Scalar rest = integers.binary(Opcode.SUB, high.form().constant(bits - 1), shift);
    Opcode back = left ? Opcode.LSHR : Opcode.SHL;
    return integers.binary(
        Opcode.OR,
        integers.binary(left ? Opcode.SHL : Opcode.LSHR, left ? high : low, shift),
        integers.binary(back, integers.binary(back, left ? low : high, 1), rest));
  }
}
