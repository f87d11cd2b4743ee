package dev.gantry.llvm.analysis;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Bounds the signed value of integers, wherever in the function they are. It does not follow loops.
 */
public final class Ranges {
  /** The values from low to high, inclusive. */
  public record Interval(long low, long high) {
    static Interval ofBits(int bits) {
      long high = Long.MAX_VALUE >> Math.max(Long.SIZE - bits, 0);
      return new Interval(~high, high);
    }

    public boolean isNonNegative() {
      return low >= 0;
    }

    public boolean isWithin(long least, long most) {
      return low >= least && high <= most;
    }

    Interval plus(Interval other) {
      return new Interval(Math.addExact(low, other.low), Math.addExact(high, other.high));
    }

    Interval times(Interval other) {
      LongSummaryStatistics corners =
          LongStream.of(
                  Math.multiplyExact(low, other.low),
                  Math.multiplyExact(low, other.high),
                  Math.multiplyExact(high, other.low),
                  Math.multiplyExact(high, other.high))
              .summaryStatistics();
      return new Interval(corners.getMin(), corners.getMax());
    }

    Interval times(long factor) {
      return times(new Interval(factor, factor));
    }

    Interval union(Interval other) {
      return new Interval(Math.min(low, other.low), Math.max(high, other.high));
    }
  }

  private static final Interval ANYTHING = Interval.ofBits(Long.SIZE);

  private final Map<Value, Interval> known = new HashMap<>();

  public Interval of(Value value) {
    OptionalLong constant = value.asLong();
    if (constant.isPresent()) {
      return new Interval(constant.getAsLong(), constant.getAsLong());
    }
    if (!value.type().isInteger()) {
      return ANYTHING;
    }
    Interval whole = Interval.ofBits(value.type().bits());
    if (!(value instanceof Instruction instruction) || value.type().bits() > Long.SIZE) {
      return whole;
    }
    Interval range = known.get(value);
    if (range == null) {
      Interval exact = withoutWrapping(() -> derive(instruction));
      range = exact.isWithin(whole.low(), whole.high()) ? exact : whole;
      known.put(value, range);
    }
    return range;
  }

  /** Bounds the distance of an address from its root. */
  public Interval offsetOf(Address address) {
    return withoutWrapping(
        () -> {
          var sum = new Interval(address.constant(), address.constant());
          for (Address.Term term : address.terms()) {
            sum =
                sum.plus(
                    (term.unsigned() ? unsigned(term.index()) : of(term.index()))
                        .times(term.scale()));
          }
          return sum;
        });
  }

  private static Interval withoutWrapping(Supplier<Interval> arithmetic) {
    try {
      return arithmetic.get();
    } catch (ArithmeticException overflow) {
      return ANYTHING;
    }
  }

  private Interval derive(Instruction value) {
    OptionalLong factor = Address.factorOf(value);
    if (factor.isPresent()) {
      return of(value.operand(0)).times(factor.getAsLong());
    }
    return switch (value.opcode()) {
      case ADD -> of(value.operand(0)).plus(of(value.operand(1)));
      case SUB -> of(value.operand(0)).plus(of(value.operand(1)).times(-1));
      case MUL -> of(value.operand(0)).times(of(value.operand(1)));
      case SEXT, TRUNC -> of(value.operand(0));
      case ZEXT -> unsigned(value.operand(0));
      case SELECT -> of(value.operand(1)).union(of(value.operand(2)));
      case AND ->
          upTo(Math.min(highIfNonNegative(value.operand(0)), highIfNonNegative(value.operand(1))));
      case OR, XOR ->
          ofBitwise(
              Math.max(highIfNonNegative(value.operand(0)), highIfNonNegative(value.operand(1))));
      case LSHR -> shifted(unsigned(value.operand(0)), value.operand(1));
      case ASHR -> shifted(of(value.operand(0)), value.operand(1));
      case UREM ->
          of(value.operand(1)).low() > 0 ? upTo(of(value.operand(1)).high() - 1) : ANYTHING;
      case UDIV ->
          of(value.operand(1)).low() > 0 && of(value.operand(0)).isNonNegative()
              ? upTo(of(value.operand(0)).high() / of(value.operand(1)).low())
              : ANYTHING;
      case CALL -> ofCall(value);
      default -> ANYTHING;
    };
  }

  private Interval ofCall(Instruction call) {
    Optional<Marker> marker = Marker.of(call);
    if (marker.isPresent()) {
      return switch (marker.get()) {
        case LOCAL_ID, GLOBAL_ID -> upTo(Marker.argument(call, 1) - 1);
        case LANE -> upTo(Short.MAX_VALUE);
        default -> ANYTHING;
      };
    }
    return switch (call.intrinsic()) {
      case "llvm.smin" -> pairwise(call, Math::min);
      case "llvm.smax" -> pairwise(call, Math::max);
      case "llvm.umin" ->
          upTo(Math.min(highIfNonNegative(call.operand(0)), highIfNonNegative(call.operand(1))));
      default -> ANYTHING;
    };
  }

  private Interval pairwise(Instruction call, LongBinaryOperator pick) {
    Interval first = of(call.operand(0));
    Interval second = of(call.operand(1));
    return new Interval(
        pick.applyAsLong(first.low(), second.low()), pick.applyAsLong(first.high(), second.high()));
  }

  private Interval unsigned(Value value) {
    Interval signed = of(value);
    int bits = value.type().isInteger() ? value.type().bits() : Long.SIZE;
    return signed.isNonNegative() ? signed : bits < Long.SIZE ? upTo((1L << bits) - 1) : ANYTHING;
  }

  private long highIfNonNegative(Value value) {
    Interval range = of(value);
    return range.isNonNegative() ? range.high() : Long.MAX_VALUE;
  }

  private static Interval ofBitwise(long high) {
    return upTo(high == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(high));
  }

  private static Interval shifted(Interval range, Value count) {
    long by = count.asLong().orElse(-1);
    return by < 0 || by >= Long.SIZE || range.equals(ANYTHING)
        ? ANYTHING
        : new Interval(range.low() >> by, range.high() >> by);
  }

  /** The largest {@code long} stands for no bound at all, not even zero below. */
  private static Interval upTo(long high) {
    return high == Long.MAX_VALUE ? ANYTHING : new Interval(0, high);
  }
}
