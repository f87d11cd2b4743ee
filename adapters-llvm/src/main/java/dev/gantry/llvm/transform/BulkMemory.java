package dev.gantry.llvm.transform;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;

/** Expands {@code memcpy}, {@code memmove} and {@code memset} into loads and stores. */
public final class BulkMemory {
  private static final int MAX_UNROLLED = 16;

  private BulkMemory() {}

  /**
   * Whether a call copies or fills memory. Its operands are destination, source or byte, and
   * length.
   */
  public static boolean is(Instruction call) {
    return call.intrinsic().startsWith("llvm.mem");
  }

  public static void expand(IrFunction function, Builder builder) {
    for (Instruction call : function.instructions(Opcode.CALL)) {
      if (is(call)) {
        expand(call, builder);
        call.erase();
      }
    }
  }

  private static void expand(Instruction call, Builder builder) {
    long length = call.operand(2).asLong().orElse(-1);
    int unit =
        length < 0 ? 1 : (int) Long.lowestOneBit(length | call.argumentAlignment(0) | Long.BYTES);
    Type word = builder.context().integer(unit * Byte.SIZE);
    if (length >= 0 && length <= (long) MAX_UNROLLED * unit) {
      builder.before(call);
      if (length > 0) {
        transfer(
            call,
            length == unit ? word : word.vector((int) (length / unit)),
            builder.int64(0),
            builder);
      }
      return;
    }
    Block rest = call.block();
    Block head = builder.splitBefore(call);
    head.terminator().erase();
    Value bytes = builder.atEnd(head).resize(call.operand(2), Long.SIZE, false);
    Value backwards =
        call.intrinsic().equals("llvm.memmove")
            ? builder.compare(
                Comparison.UNSIGNED_GREATER,
                builder.toInteger(call.operand(0)),
                builder.toInteger(call.operand(1)))
            : builder.context().integer(1).zero();
    Value count = builder.binary(Opcode.UDIV, bytes, unit);
    Structured.when(
        builder,
        builder.compare(Comparison.NOT_EQUAL, count, 0),
        () ->
            Structured.count(
                builder,
                count,
                1,
                index ->
                    transfer(
                        call,
                        word,
                        backwards.isNull()
                            ? index
                            : builder.select(
                                backwards, builder.add(count, builder.not(index)), index),
                        builder)));
    builder.jump(rest);
  }

  private static void transfer(Instruction call, Type type, Value index, Builder builder) {
    int bits = type.element().bits();
    Value source = call.operand(1);
    Value data;
    if (source.type().isPointer()) {
      Instruction load = builder.load(type, builder.advance(source, index, bits / Byte.SIZE));
      load.setAlignment((int) Math.min(bits / Byte.SIZE, call.argumentAlignment(1)));
      data = SourceLines.copy(call, load);
    } else {
      Value pattern =
          builder.multiply(
              builder.resize(source, bits, false), 0x0101010101010101L >>> (Long.SIZE - bits));
      data = type.isVector() ? builder.splat(pattern, type.length()) : pattern;
    }
    SourceLines.copy(
            call, builder.store(data, builder.advance(call.operand(0), index, bits / Byte.SIZE)))
        .setAlignment(bits / Byte.SIZE);
  }
}
