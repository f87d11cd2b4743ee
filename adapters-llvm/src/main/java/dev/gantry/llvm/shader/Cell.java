package dev.gantry.llvm.shader;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An integer in memory, or a field of bits in one.
 *
 * @param place what GLSL calls the integer
 * @param unit its size in bytes
 * @param shift the position of the field's lowest bit, or null if it is the whole integer
 * @param contended whether other work-items can reach it
 */
record Cell(String place, int unit, @Nullable Scalar shift, Form field, boolean contended) {
  Scalar read(Integers integers) {
    return fieldOf(whole(integers.code()), integers);
  }

  void write(Scalar value, Integers integers) {
    if (shift == null) {
      integers.code().assign(place, stored(value, integers.code()));
    } else {
      update(_ -> value, integers);
    }
  }

  /** Replaces the field by a function of it, atomically, and returns what it was. */
  Scalar update(UnaryOperator<Scalar> change, Integers integers) {
    Code code = integers.code();
    Scalar seen = whole(code);
    if (!contended) {
      Scalar old = fieldOf(seen, integers);
      code.assign(place, stored(withField(seen, change.apply(old), integers), code));
      return old;
    }
    code.loop(
        () -> {
          Scalar expected = code.let(seen.form(), seen.text());
          Scalar wanted = withField(expected, change.apply(fieldOf(expected, integers)), integers);
          code.assign(seen, "atomicCompSwap(" + place + ", " + expected + ", " + wanted + ")");
          code.line("if (" + seen + " == " + expected + ") break;");
          code.line("if (NEVER) { " + seen + " = " + seen.form().constant(0) + "; break; }");
        });
    return fieldOf(seen, integers);
  }

  private Scalar whole(Code code) {
    return code.let(
        Form.integer(unit * Byte.SIZE), unit < Integer.BYTES ? "uint(" + place + ")" : place);
  }

  private String stored(Scalar whole, Code code) {
    return unit < Integer.BYTES
        ? ArrayVariables.typeOf(unit, code) + "(" + whole + ")"
        : whole.text();
  }

  private Scalar fieldOf(Scalar whole, Integers integers) {
    return shift == null
        ? whole
        : integers.resize(integers.code().let(whole.form(), whole + " >> " + shift), field, false);
  }

  private Scalar withField(Scalar whole, Scalar value, Integers integers) {
    if (shift == null) {
      return value;
    }
    Scalar mask = whole.form().constant((1L << field.bits()) - 1);
    Scalar bits = integers.resize(value, whole.form(), false);
    return integers
        .code()
        .let(
            whole.form(), whole + " & ~(" + mask + " << " + shift + ") | " + bits + " << " + shift);
  }
}
