package dev.gantry.standin.cuda;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;

/**
 * An instruction of PTX that computes one value from up to three. The approximate ones are exact.
 */
interface PtxOperation {
  long apply(long a, long b, long c);

  static PtxOperation of(List<String> words) {
    List<PtxType> types = words.stream().filter(PtxType::isNamed).map(PtxType::of).toList();
    if (types.isEmpty()) {
      return unknown(words);
    }
    PtxType type = types.getLast();
    return switch (words.getFirst()) {
      case "mov", "cvta" -> (a, _, _) -> a;
      case "exch" -> (_, b, _) -> b;
      case "cas" -> (a, b, c) -> type.compare(a, b) == 0 ? c : a;
      case "selp" -> (a, b, c) -> (c & 1) != 0 ? a : b;
      case "setp" -> comparison(words.get(1), type);
      case "cvt" -> conversion(words, types.getFirst(), type);
      default -> type.kind() == 'f' ? floating(words, type) : integer(words, type);
    };
  }

  private static PtxOperation integer(List<String> words, PtxType type) {
    boolean signed = type.kind() == 's';
    PtxOperation product =
        words.contains("hi")
            ? (a, b, _) -> type.exact(a).multiply(type.exact(b)).shiftRight(type.bits()).longValue()
            : (a, b, _) -> type.narrow(a) * type.narrow(b);
    return switch (words.getFirst()) {
      case "add" -> (a, b, _) -> a + b;
      case "sub" -> (a, b, _) -> a - b;
      case "mul" -> product;
      case "mad" -> (a, b, c) -> product.apply(a, b, 0) + c;
      case "div" ->
          (a, b, _) -> type.narrow(b) == 0 ? -1 : type.exact(a).divide(type.exact(b)).longValue();
      case "rem" ->
          (a, b, _) -> type.narrow(b) == 0 ? a : type.exact(a).remainder(type.exact(b)).longValue();
      case "neg" -> (a, _, _) -> -a;
      case "abs" -> (a, _, _) -> Math.abs(type.narrow(a));
      case "min" -> (a, b, _) -> type.compare(a, b) < 0 ? a : b;
      case "max" -> (a, b, _) -> type.compare(a, b) > 0 ? a : b;
      case "and" -> (a, b, _) -> a & b;
      case "or" -> (a, b, _) -> a | b;
      case "xor" -> (a, b, _) -> a ^ b;
      case "not" -> (a, _, _) -> ~a;
      case "shl" -> (a, b, _) -> isPast(b) ? 0 : a << b;
      case "shr" ->
          (a, b, _) ->
              signed
                  ? type.narrow(a) >> (isPast(b) ? 63 : b)
                  : isPast(b) ? 0 : type.narrow(a) >>> b;
      case "bfe" -> (a, b, c) -> new PtxType(type.kind(), (int) c).narrow(type.narrow(a) >> b);
      case "clz" ->
          (a, _, _) -> Long.numberOfLeadingZeros(type.narrow(a)) - (Long.SIZE - type.bits());
      case "popc" -> (a, _, _) -> Long.bitCount(type.narrow(a));
      default -> unknown(words);
    };
  }

  private static PtxOperation floating(List<String> words, PtxType type) {
    if (words.getFirst().equals("fma")) {
      return (a, b, c) ->
          type.bitsOf(
              type.bits() == Float.SIZE
                  ? Math.fma((float) type.real(a), (float) type.real(b), (float) type.real(c))
                  : Math.fma(type.real(a), type.real(b), type.real(c)));
    }
    DoubleBinaryOperator real =
        switch (words.getFirst()) {
          case "add" -> Double::sum;
          case "sub" -> (x, y) -> x - y;
          case "mul" -> (x, y) -> x * y;
          case "div" -> (x, y) -> x / y;
          case "min" -> (x, y) -> Double.isNaN(x) || y < x ? y : x;
          case "max" -> (x, y) -> Double.isNaN(x) || y > x ? y : x;
          case "copysign" -> (x, y) -> Math.copySign(y, x);
          case "neg" -> (x, _) -> -x;
          case "abs" -> (x, _) -> Math.abs(x);
          case "rcp" -> (x, _) -> 1 / x;
          case "sqrt" -> (x, _) -> Math.sqrt(x);
          case "rsqrt" -> (x, _) -> 1 / Math.sqrt(x);
          case "ex2" -> (x, _) -> Math.pow(2, x);
          case "lg2" -> (x, _) -> Math.log(x) / Math.log(2);
          case "sin" -> (x, _) -> Math.sin(x);
          case "cos" -> (x, _) -> Math.cos(x);
          default -> null;
        };
    return real == null
        ? unknown(words)
        : (a, b, _) -> type.bitsOf(real.applyAsDouble(type.real(a), type.real(b)));
  }

  private static PtxOperation comparison(String relation, PtxType type) {
    IntPredicate holds =
        switch (relation.substring(0, 2)) {
          case "eq" -> order -> order == 0;
          case "ne" -> order -> order != 0;
          case "lt", "lo" -> order -> order < 0;
          case "le", "ls" -> order -> order <= 0;
          case "gt", "hi" -> order -> order > 0;
          case "ge", "hs" -> order -> order >= 0;
          default -> _ -> relation.equals("num");
        };
    if (type.kind() != 'f') {
      return (a, b, _) -> holds.test(type.compare(a, b)) ? 1 : 0;
    }
    boolean ifUnordered = relation.endsWith("u") || relation.equals("nan");
    return (a, b, _) -> {
      double x = type.real(a);
      double y = type.real(b);
      boolean unordered = Double.isNaN(x) || Double.isNaN(y);
      return (unordered ? ifUnordered : holds.test(x < y ? -1 : x > y ? 1 : 0)) ? 1 : 0;
    };
  }

  private static PtxOperation conversion(List<String> words, PtxType to, PtxType from) {
    if (from.kind() != 'f') {
      return to.kind() != 'f'
          ? (a, _, _) -> to.narrow(from.narrow(a))
          : (a, _, _) ->
              to.bitsOf(
                  to.bits() == Float.SIZE
                      ? from.exact(a).floatValue()
                      : from.exact(a).doubleValue());
    }
    DoubleUnaryOperator rounding =
        switch (words.get(1)) {
          case "rni" -> Math::rint;
          case "rmi" -> Math::floor;
          case "rpi" -> Math::ceil;
          case "rzi" -> x -> x < 0 ? Math.ceil(x) : Math.floor(x);
          default -> x -> x;
        };
    if (to.kind() == 'f') {
      return (a, _, _) -> to.bitsOf(rounding.applyAsDouble(from.real(a)));
    }
    long most =
        to.bits() == Long.SIZE
            ? Long.MAX_VALUE
            : (1L << (to.bits() - (to.kind() == 's' ? 1 : 0))) - 1;
    return (a, _, _) ->
        Math.clamp((long) rounding.applyAsDouble(from.real(a)), to.kind() == 's' ? ~most : 0, most);
  }

  private static boolean isPast(long shift) {
    return Integer.toUnsignedLong((int) shift) >= Long.SIZE;
  }

  private static PtxOperation unknown(List<String> words) {
    return (_, _, _) -> {
      throw new UnsupportedOperationException("the stand-in has no " + String.join(".", words));
    };
  }
}
