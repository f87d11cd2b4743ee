package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.function.UnaryOperator;

/** Where each lane of a row points: a scalar part, and a part that differs by lane. */
sealed interface Location {
  Value root();

  /** Returns the 64-bit distance of the scalar part from the root. */
  Value offset();

  default Value start(Builder builder) {
    return builder.advance(root(), offset());
  }

  /** Returns the way to build the address of any one lane. */
  UnaryOperator<Value> byLane(Builder builder);

  /** Lanes that are a constant number of bytes apart, which is zero for a broadcast. */
  record Strided(Value root, Value offset, long stride) implements Location {
    @Override
    public UnaryOperator<Value> byLane(Builder builder) {
      Value start = start(builder);
      return lane -> builder.advance(start, builder.multiply(lane, stride));
    }
  }

  /** Lanes that each add a signed index times a positive scale. */
  record Indexed(Value root, Value offset, Value indices, long scale) implements Location {
    /** The indices go through memory, from where one costs less to load than to extract. */
    @Override
    public UnaryOperator<Value> byLane(Builder builder) {
      boolean narrow =
          indices.opcode() == Opcode.ZEXT
              && indices.operand(0).type().element().bits() % Byte.SIZE == 0;
      Value listed = narrow ? indices.operand(0) : indices;
      Type type = listed.type().element();
      Instruction list = builder.variable(listed.type());
      builder.store(listed, list).makeVolatile();
      Value start = start(builder);
      return lane ->
          builder.advance(
              start,
              builder.resize(
                  builder.load(type, builder.advance(list, lane, type.bits() / Byte.SIZE)),
                  Long.SIZE,
                  !narrow),
              scale);
    }

    /** Returns the address of every lane. */
    Value pointers(Builder builder) {
      return builder.advance(start(builder), indices, scale);
    }
  }
}
