package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Value;

/** Where each lane of a row points: a scalar part, and a part that differs by lane. */
sealed interface Location {
  Value root();

  /** Returns the 64-bit distance of the scalar part from the root. */
  Value offset();

  default Value start(Builder builder) {
    return builder.advance(root(), offset());
  }

  /** Returns the address of one lane. */
  Value inLane(Builder builder, Value lane);

  /** Lanes that are a constant number of bytes apart, which is zero for a broadcast. */
  record Strided(Value root, Value offset, long stride) implements Location {
    @Override
    public Value inLane(Builder builder, Value lane) {
      return builder.advance(start(builder), builder.multiply(lane, stride));
    }
  }

  /** Lanes that each add a signed index times a positive scale. */
  record Indexed(Value root, Value offset, Value indices, long scale) implements Location {
    @Override
    public Value inLane(Builder builder, Value lane) {
      return builder.advance(
          start(builder), builder.resize(builder.extract(indices, lane), Long.SIZE, true), scale);
    }

    /** Returns the address of every lane. */
    Value pointers(Builder builder) {
      return builder.advance(start(builder), indices, scale);
    }
  }
}
