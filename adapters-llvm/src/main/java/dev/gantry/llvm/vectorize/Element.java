package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Optional;

/**
 * What each lane of a load or a store transfers: a number, a pointer or a short vector of numbers.
 *
 * @param componentSize the bytes in one component
 */
record Element(Type type, int components, int componentSize) {
  /** Returns nothing for an access that has to be made lane by lane. */
  static Optional<Element> of(Instruction access, DataLayout layout) {
    Type type = access.accessType();
    Type component = type.element();
    int size = (int) layout.size(component);
    boolean wholeBytes =
        component.isInteger() ? component.bits() == size * Byte.SIZE : component.isScalar();
    return wholeBytes && size <= Long.BYTES && type.length() <= 16 && !access.isOrdered()
        ? Optional.of(new Element(type, type.length(), size))
        : Optional.empty();
  }

  int size() {
    return components * componentSize;
  }

  /** Whether lanes this far apart cover memory without gaps, forwards or backwards. */
  boolean isDenseAt(long stride) {
    return stride == size() || (stride == -size() && components == 1);
  }

  /** Returns the type in which one lane is moved alone. A small vector goes as one integer. */
  Type unit(Context context) {
    return type.isVector() && size() <= Long.BYTES && Integer.bitCount(size()) == 1
        ? context.integer(size() * Byte.SIZE)
        : type;
  }

  /** Whether the components together fill a small integer, from which shifts can take them. */
  boolean isPacked() {
    return components > 1 && (size() == Short.BYTES || size() == Integer.BYTES);
  }

  /** Returns the type of the memory that dense lanes cover. */
  Type flat(int lanes) {
    return type.element().vector(lanes * components);
  }

  /** Rearranges a mask to match that memory. */
  Value flatMask(Value booleans, long stride, Builder builder) {
    int lanes = booleans.type().length();
    return stride < 0
        ? reversed(booleans, builder)
        : components == 1
            ? booleans
            : builder.shuffle(booleans, lanes * components, at -> at / components);
  }

  /** Returns the lowest address that dense lanes cover. */
  Value lowest(Location.Strided location, int lanes, Builder builder) {
    return builder.advance(location.start(builder), Math.min(location.stride(), 0) * (lanes - 1));
  }

  static Value reversed(Value vector, Builder builder) {
    int length = vector.type().length();
    return builder.shuffle(vector, length, at -> length - 1L - at);
  }
}
