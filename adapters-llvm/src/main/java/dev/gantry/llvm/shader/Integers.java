package dev.gantry.llvm.shader;

import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Integer arithmetic at any width, and the reinterpretation of bits. */
record Integers(Code code) {
  Scalar binary(Opcode opcode, Scalar left, Scalar right) {
    Form form = left.form();
    if (form.isBool() && (opcode == Opcode.AND || opcode == Opcode.OR || opcode == Opcode.XOR)) {
      return code.let(
          form,
          left + (opcode == Opcode.AND ? " && " : opcode == Opcode.OR ? " || " : " != ") + right);
    }
    String a = unsigned(left);
    String b = unsigned(right);
    return switch (opcode) {
      case AND -> code.let(form, a + " & " + b);
      case OR -> code.let(form, a + " | " + b);
      case XOR -> code.let(form, a + " ^ " + b);
      default ->
          wrapped(form, form.isWide() ? wide(opcode, left, right) : narrow(opcode, left, right));
    };
  }

  Scalar binary(Opcode opcode, Scalar left, long right) {
    boolean neutral =
        switch (opcode) {
          case ADD, SHL, LSHR -> right == 0;
          case MUL -> right == 1;
          default -> false;
        };
    return neutral ? left : binary(opcode, left, left.form().constant(right));
  }

  /** Returns {@code base + index * scale}. */
  Scalar advanced(Scalar base, Scalar index, long scale) {
    Scalar step =
        Long.bitCount(scale) == 1 && Long.numberOfTrailingZeros(scale) < index.form().bits()
            ? binary(Opcode.SHL, index, Long.numberOfTrailingZeros(scale))
            : binary(Opcode.MUL, index, scale);
    return base.equals(base.form().constant(0)) ? step : binary(Opcode.ADD, base, step);
  }

  Scalar compare(Comparison comparison, Scalar left, Scalar right) {
    String operator =
        switch (comparison) {
          case EQUAL -> " == ";
          case NOT_EQUAL -> " != ";
          case LESS, UNSIGNED_LESS -> " < ";
          case AT_MOST, UNSIGNED_AT_MOST -> " <= ";
          case GREATER, UNSIGNED_GREATER -> " > ";
          case AT_LEAST, UNSIGNED_AT_LEAST -> " >= ";
        };
    Function<Scalar, String> read = comparison.isSigned() ? this::signed : Integers::unsigned;
    return code.let(
        Form.BOOL,
        left.form().isWide()
            ? "wide_compare("
                + read.apply(left)
                + ", "
                + read.apply(right)
                + ", "
                + comparison.isSigned()
                + ")"
                + operator
                + "0"
            : read.apply(left) + operator + read.apply(right));
  }

  Scalar compare(Comparison comparison, Scalar left, long right) {
    return compare(comparison, left, left.form().constant(right));
  }

  /** Returns the left operand if the comparison holds, and else the right. */
  Scalar pick(Comparison comparison, Scalar left, Scalar right) {
    return code.select(compare(comparison, left, right), left, right);
  }

  Scalar resize(Scalar value, Form to, boolean signed) {
    Form from = value.form();
    if (from.equals(to)) {
      return value;
    }
    boolean extendsSign = signed && to.bits() > from.bits();
    String text = extendsSign ? signed(value) : unsigned(value);
    if (to.isWide() && !from.isWide()) {
      text = extendsSign ? "wide_signed(int64_t(" + text + "))" : "u64vec2(" + text + ", 0)";
    } else if (!to.isWide() && (extendsSign || !from.container().equals(to.container()))) {
      String low = from.isWide() ? text + ".x" : text;
      text =
          to.container().glsl()
              + "("
              + (extendsSign && to.bits() > Integer.SIZE ? "int64_t(" + low + ")" : low)
              + ")";
    }
    return extendsSign || to.bits() < from.bits() ? wrapped(to, text) : code.let(to, text);
  }

  /** Returns the value with the same bits in another form of the same width. */
  Scalar reinterpret(Scalar value, Form to) {
    if (value.form().equals(to)) {
      return value;
    }
    boolean single = to.bits() == Float.SIZE;
    return code.call(
        to,
        to.floating()
            ? (single ? "uintBitsToFloat" : "uint64BitsToDouble")
            : (single ? "floatBitsToUint" : "doubleBitsToUint64"),
        value);
  }

  Scalar bitsOf(Scalar value) {
    return reinterpret(value, Form.integer(value.form().bits()));
  }

  /** Lays scalars end to end, lowest first, and cuts others from their bits. Missing bits are 0. */
  List<Scalar> regroup(List<Scalar> parts, List<Form> forms) {
    List<Scalar> results = new ArrayList<>();
    int index = 0;
    int used = 0;
    for (Form form : forms) {
      if (used == 0 && index < parts.size() && parts.get(index).form().bits() == form.bits()) {
        results.add(reinterpret(parts.get(index++), form));
        continue;
      }
      Form integer = Form.integer(form.bits());
      Scalar sum = integer.constant(0);
      for (int filled = 0; filled < form.bits() && index < parts.size(); ) {
        Scalar part = bitsOf(parts.get(index));
        Scalar piece =
            binary(Opcode.SHL, resize(binary(Opcode.LSHR, part, used), integer, false), filled);
        sum = filled == 0 ? piece : binary(Opcode.OR, sum, piece);
        int taken = Math.min(part.form().bits() - used, form.bits() - filled);
        filled += taken;
        used = (used + taken) % part.form().bits();
        index += used == 0 ? 1 : 0;
      }
      results.add(reinterpret(sum, form));
    }
    return results;
  }

  /** Returns the low bits of an expression that has the type of a form's container. */
  Scalar wrapped(Form form, String expression) {
    if (form.equals(form.container())) {
      return code.let(form, expression);
    }
    String mask = form.isBool() ? "1u" : form.constant(-1).text();
    String kept = "(" + expression + ") & " + mask;
    return code.let(form, form.isBool() ? "(" + kept + ") != 0u" : kept);
  }

  static String unsigned(Scalar value) {
    return value.form().isBool() ? "uint(" + value + ")" : value.text();
  }

  /** Returns an expression for the sign-extended value, in a signed type unless it is wide. */
  String signed(Scalar value) {
    Form form = value.form();
    int spare = form.container().bits() - form.bits();
    if (form.isWide()) {
      return "wide_ashr(wide_shl(" + value + ", " + spare + "u), " + spare + "u)";
    }
    String type = form.bits() <= Integer.SIZE ? "int" : "int64_t";
    return spare == 0
        ? type + "(" + value + ")"
        : "(" + type + "(" + unsigned(value) + " << " + spare + ") >> " + spare + ")";
  }

  private String narrow(Opcode opcode, Scalar left, Scalar right) {
    String a = unsigned(left);
    String b = unsigned(right);
    String type = left.form().container().glsl();
    String amount = right.form().bits() > Integer.SIZE ? "uint(" + b + ")" : b;
    return switch (opcode) {
      case ADD -> a + " + " + b;
      case SUB -> a + " - " + b;
      case MUL -> a + " * " + b;
      case UDIV -> a + " / " + b;
      case UREM -> a + " % " + b;
      case SHL -> a + " << " + amount;
      case LSHR -> a + " >> " + amount;
      case ASHR -> type + "(" + signed(left) + " >> " + amount + ")";
      case SDIV -> type + "(" + signed(left) + " / " + signed(right) + ")";
      // GLSL leaves the remainder of negative numbers undefined.
      case SREM -> a + " - " + narrow(Opcode.SDIV, left, right) + " * " + b;
      default -> throw new IllegalArgumentException(opcode.toString());
    };
  }

  private String wide(Opcode opcode, Scalar left, Scalar right) {
    String function = "wide_" + opcode.name().toLowerCase(Locale.ROOT);
    return switch (opcode) {
      case ADD, SUB, MUL -> function + "(" + left + ", " + right + ")";
      case SHL, LSHR -> function + "(" + left + ", uint(" + right + ".x))";
      case ASHR -> function + "(" + signed(left) + ", uint(" + right + ".x))";
      default -> throw new Untranslatable("the division of integers of over 64 bits");
    };
  }
}
