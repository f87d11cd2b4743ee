package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Builds operations on wide values, which hold one value for each lane of a row. A number widens to
 * a vector; a short vector, an array or a struct widens member by member.
 */
final class Lanes {
  private final Builder builder;
  private final int count;

  Lanes(Builder builder, int count) {
    this.builder = builder;
    this.count = count;
  }

  int count() {
    return count;
  }

  Type widen(Type type) {
    if (type.isStruct()) {
      return Type.struct(
          builder.context(),
          IntStream.range(0, type.length()).mapToObj(i -> widen(type.member(i))).toList());
    }
    return type.isVector() || type.isArray()
        ? widen(type.member(0)).array(type.length())
        : type.vector(count);
  }

  Value splat(Value value) {
    Type type = value.type();
    if (value.isUndefined()) {
      return widen(type).zero();
    }
    return widen(type).isVector()
        ? builder.splat(value, count)
        : builder.compose(widen(type), i -> splat(builder.member(value, i)));
  }

  /** Returns {@code first, first + stride, …} for an integer or a pointer. */
  Value sequence(Value first, long stride) {
    return first.type().isPointer()
        ? builder.advance(first, multiples(Long.SIZE, stride))
        : builder.add(splat(first), multiples(first.type().bits(), stride));
  }

  /** Returns the constant {@code 0, stride, 2 * stride, …}. */
  Value multiples(int bits, long stride) {
    return builder.context().integer(bits).vector(count).constants(lane -> lane * stride);
  }

  /** Returns one lane's value, which has the given type. */
  Value extract(Value wide, Value lane, Type type) {
    return wide.type().isVector()
        ? builder.extract(wide, lane)
        : builder.compose(type, i -> extract(builder.member(wide, i), lane, type.member(i)));
  }

  Value insert(Value wide, Value lane, Value value) {
    return wide.type().isVector()
        ? builder.insert(wide, lane, value)
        : builder.compose(
            wide.type(), i -> insert(builder.member(wide, i), lane, builder.member(value, i)));
  }

  /** Returns a vector whose idle lanes repeat one lane. */
  Value repeating(Value vector, Value lane, Value active) {
    return builder.select(active, vector, splat(builder.extract(vector, lane)));
  }

  /** Takes each lane from one of two wide values. */
  Value blend(Value booleans, Value whenTrue, Value whenFalse) {
    return whenTrue.type().isVector()
        ? builder.select(booleans, whenTrue, whenFalse)
        : builder.compose(
            whenTrue.type(),
            i -> blend(booleans, builder.member(whenTrue, i), builder.member(whenFalse, i)));
  }

  /**
   * Lays out a wide number or short vector as memory holds it: one lane's components, then the
   * next's.
   */
  Value interleave(Value wide) {
    if (wide.type().isVector()) {
      return wide;
    }
    int components = wide.type().length();
    Value joined =
        concatenate(IntStream.range(0, components).mapToObj(i -> builder.member(wide, i)).toList());
    return builder.shuffle(
        joined, components * count, at -> (long) (at % components) * count + at / components);
  }

  /** Undoes that, for values of a type that start a number of elements apart. */
  Value deinterleave(Value flat, Type type, int pitch) {
    if (!type.isVector()) {
      return pitch == 1 ? flat : builder.shuffle(flat, count, lane -> (long) lane * pitch);
    }
    return builder.compose(
        widen(type),
        component -> builder.shuffle(flat, count, lane -> (long) lane * pitch + component));
  }

  /** Joins vectors of one type. The result is padded to a power of two of them. */
  Value concatenate(List<Value> parts) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    List<Value> pairs = new ArrayList<>();
    Type type = parts.getFirst().type();
    for (int i = 0; i < parts.size(); i += 2) {
      pairs.add(
          builder.shuffle(
              parts.get(i),
              i + 1 < parts.size() ? parts.get(i + 1) : type.poison(),
              2 * type.length(),
              at -> at));
    }
    return concatenate(pairs);
  }
}
