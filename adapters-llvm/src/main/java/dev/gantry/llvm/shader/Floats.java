package dev.gantry.llvm.shader;

import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.ir.Opcode;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Floating-point arithmetic with IEEE's results, for one lane. Halves are worked on as floats.
 *
 * @param relaxed whether the user accepts the driver's own division, square root and {@code fma}
 * @param hasDoubles whether float arithmetic may be done through doubles
 */
record Floats(Code code, Integers integers, boolean relaxed, boolean hasDoubles) {
  private static final Form HALF = Form.integer(16);

  Scalar binary(Opcode opcode, Scalar left, Scalar right) {
    Scalar a = operand(left);
    Scalar b = operand(right);
    return converted(
        switch (opcode) {
          case FADD -> code.let(a.form(), a + " + " + b);
          case FSUB -> code.let(a.form(), a + " - " + b);
          case FMUL -> code.let(a.form(), a + " * " + b);
          case FDIV ->
              relaxed
                  ? code.let(a.form(), a + " / " + b)
                  : code.call(a.form(), "exact_divide", a, b);
          default -> throw new Untranslatable("the frem instruction (call fmod)");
        },
        left.form());
  }

  Scalar negated(Scalar value) {
    return withBits(value, Opcode.XOR, signBit(value));
  }

  /** Takes a predicate as {@link Modifiers#floatPredicate} gives it. */
  Scalar compare(int predicate, Scalar left, Scalar right) {
    Scalar a = widened(left);
    Scalar b = widened(right);
    boolean ifUnordered = predicate >= 8;
    String ordered =
        switch (ifUnordered ? 15 - predicate : predicate) {
          case 0 -> "false";
          case 1 -> a + " == " + b;
          case 2 -> a + " > " + b;
          case 3 -> a + " >= " + b;
          case 4 -> a + " < " + b;
          case 5 -> a + " <= " + b;
          case 6 -> compare(4, a, b) + " || " + compare(2, a, b);
          default ->
              "!("
                  + code.call(Form.BOOL, "isnan", a)
                  + " || "
                  + code.call(Form.BOOL, "isnan", b)
                  + ")";
        };
    return code.let(Form.BOOL, ifUnordered ? "!(" + ordered + ")" : ordered);
  }

  /** Converts between half, float and double. */
  Scalar converted(Scalar value, Form to) {
    if (value.form().equals(to)) {
      return value;
    }
    return to.equals(HALF)
        ? code.call(to, "to_half", value)
        : code.call(to, to.glsl(), widened(value));
  }

  Scalar toInteger(Scalar value, Form to, boolean signed) {
    requireNarrow(to);
    String type = to.container().glsl();
    String source = widened(value).text();
    return integers.wrapped(
        to, type + "(" + (signed ? type.substring(1) + "(" + source + ")" : source) + ")");
  }

  Scalar fromInteger(Scalar value, Form to, boolean signed) {
    requireNarrow(value.form());
    Form direct = to.floating() ? to : Form.FLOAT;
    Scalar result =
        code.call(
            direct, direct.glsl(), signed ? integers.signed(value) : Integers.unsigned(value));
    return converted(relaxed || value.form().bits() < direct.bits() ? result : hidden(result), to);
  }

  /** Takes the name without {@code llvm.}, and returns nothing for one that is not of this kind. */
  Optional<Scalar> intrinsic(String name, List<Scalar> arguments, Form result) {
    Scalar a = arguments.getFirst();
    return Optional.ofNullable(
        switch (name) {
          case "fabs" -> withBits(a, Opcode.AND, ~signBit(a));
          case "copysign" -> withSign(a, arguments.get(1));
          case "canonicalize", "arithmetic.fence" -> a;
          case "floor", "ceil", "trunc", "round", "roundeven" -> call("exact_" + name, arguments);
          case "rint", "nearbyint" -> call("exact_roundeven", arguments);
          case "sqrt" -> call(relaxed ? "sqrt" : "exact_sqrt", arguments);
          case "fmuladd" -> call("fma", arguments);
          case "fma" ->
              call(
                  hasDoubles && result.bits() < Double.SIZE ? "exact_fma_by_doubles" : "exact_fma",
                  arguments);
          case "minnum", "minimumnum" -> call("lesser", arguments);
          case "maxnum", "maximumnum" -> call("greater", arguments);
          case "minimum", "maximum" -> call(name, arguments);
          case "fptosi.sat", "fptoui.sat" ->
              saturated(widened(a), result, name.startsWith("fptosi"));
          case "convert.to.fp16", "convert.from.fp16" -> converted(a, result);
          default -> null;
        });
  }

  /** Tests for any of the classes in a mask, whose bits are those of {@code llvm.is.fpclass}. */
  Scalar isOfClass(Scalar value, long classes) {
    Scalar bits = integers.bitsOf(value);
    int fraction =
        value.form().bits() == Double.SIZE ? 52 : value.form().bits() == Float.SIZE ? 23 : 10;
    long normal = 1L << fraction;
    long infinity = signBit(value) - normal;
    Scalar size = integers.binary(Opcode.AND, bits, ~signBit(value));
    // From zero upwards: subnormal, normal, infinite, signalling NaN and quiet NaN.
    long[] starts = {1, normal, infinity, infinity + 1, infinity + normal / 2};
    int[] positive = {6, 7, 8, 9, 0, 1};
    int[] negative = {5, 4, 3, 2, 0, 1};
    Scalar sign = integers.compare(Comparison.LESS, bits, 0);
    IntFunction<Scalar> wanted =
        rank ->
            code.select(
                sign,
                Form.BOOL.constant(classes >> negative[rank]),
                Form.BOOL.constant(classes >> positive[rank]));
    Scalar result = wanted.apply(0);
    for (int rank = 1; rank < positive.length; rank++) {
      result =
          code.select(
              integers.compare(Comparison.UNSIGNED_AT_LEAST, size, starts[rank - 1]),
              wanted.apply(rank),
              result);
    }
    return result;
  }

  private Scalar saturated(Scalar value, Form to, boolean signed) {
    int bits = to.bits() - (signed ? 1 : 0);
    long highest = -1L >>> (Long.SIZE - bits);
    Scalar limit = constant(value.form(), Math.scalb(1.0, bits));
    Scalar lowest = constant(value.form(), signed ? -Math.scalb(1.0, bits) : 0);
    Scalar result =
        code.select(value + " >= " + limit, to.constant(highest), toInteger(value, to, signed));
    result = code.select(value + " <= " + lowest, to.constant(signed ? ~highest : 0), result);
    return code.select("isnan(" + value + ")", to.constant(0), result);
  }

  private Scalar call(String function, List<Scalar> arguments) {
    Form form = arguments.getFirst().form();
    return converted(
        code.call(
            form.floating() ? form : Form.FLOAT,
            function,
            arguments.stream().map(this::operand).toArray()),
        form);
  }

  /** lavapipe takes {@code x + 0} for x and {@code x * 0} for 0, so it is not shown the zero. */
  private Scalar operand(Scalar value) {
    Scalar wide = widened(value);
    return !relaxed && wide.equals(wide.form().constant(0))
        ? code.call(wide.form(), wide.form().glsl(), "HIDDEN_ZERO")
        : wide;
  }

  /** Mesa skips a rounding between two conversions, if it can see that they follow each other. */
  private Scalar hidden(Scalar value) {
    Scalar bits = integers.bitsOf(value);
    return integers.reinterpret(code.let(bits.form(), bits + " | HIDDEN_ZERO"), value.form());
  }

  private Scalar widened(Scalar value) {
    return value.form().floating() ? value : code.call(Form.FLOAT, "from_half", value);
  }

  private Scalar withSign(Scalar size, Scalar sign) {
    long bit = signBit(size);
    return integers.reinterpret(
        integers.binary(
            Opcode.OR,
            integers.binary(Opcode.AND, integers.bitsOf(size), ~bit),
            integers.binary(Opcode.AND, integers.bitsOf(sign), bit)),
        size.form());
  }

  /** GLSL's own negation and {@code abs} need not keep the sign of a zero or a NaN. */
  private Scalar withBits(Scalar value, Opcode opcode, long mask) {
    return integers.reinterpret(
        integers.binary(opcode, integers.bitsOf(value), mask), value.form());
  }

  private static long signBit(Scalar value) {
    return 1L << (value.form().bits() - 1);
  }

  private static Scalar constant(Form form, double value) {
    return form.constant(
        form.equals(Form.FLOAT)
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value));
  }

  private static void requireNarrow(Form integer) {
    if (integer.isWide()) {
      throw new Untranslatable(
          "a conversion between floating point and an integer of over 64 bits");
    }
  }
}
