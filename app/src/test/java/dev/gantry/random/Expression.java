package dev.gantry.random;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/** An OpenCL C expression of type {@code uint}, with its meaning in Java. */
record Expression(String code, ToIntFunction<Item> meaning) {
  static Expression constant(int value) {
    return new Expression(Integer.toUnsignedString(value) + "u", _ -> value);
  }

  int on(Item item) {
    return meaning.applyAsInt(item);
  }

  /** Takes a format whose {@code %1$s} is this expression. */
  Expression map(String format, IntUnaryOperator operation) {
    return new Expression(
        "(uint)(" + String.format(format, code) + ")", item -> operation.applyAsInt(on(item)));
  }

  Expression combine(String format, Expression other, IntBinaryOperator operation) {
    return new Expression(
        "(uint)(" + String.format(format, code, other.code) + ")",
        item -> operation.applyAsInt(on(item), other.on(item)));
  }

  Expression below(int limit) {
    return map("%s %% " + limit + "u", value -> Integer.remainderUnsigned(value, limit));
  }
}
