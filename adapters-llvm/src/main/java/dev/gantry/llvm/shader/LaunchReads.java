package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/**
 * Replaces a kernel's value parameters and work-item functions by markers, which stand for GLSL's
 * own ids and for the fields of the block. The optimiser can then narrow what is built from them.
 */
record LaunchReads(Builder builder, Size maxLocalSize) {
  private static final List<ShaderAbi.Fact> FACTS = List.of(ShaderAbi.Fact.values());

  /** Returns what a {@link Marker#LAUNCH_VALUE} call stands for. */
  static Scalar valueOf(Instruction call, LaunchFields fields) {
    ShaderAbi.Fact fact = FACTS.get((int) Marker.argument(call, 0));
    int index = (int) Marker.argument(call, 1);
    return call.type().bits() == Long.SIZE
        ? fields.whole(fact, index)
        : fields.word(fact, index, (int) Marker.argument(call, 2));
  }

  void replaceIn(IrFunction kernel, KernelSignature signature) {
    signature.parameters().stream()
        .filter(parameter -> parameter.kind() == Parameter.Kind.VALUE)
        .forEach(parameter -> replace(kernel, parameter));
    for (Primitive primitive : Primitive.values()) {
      for (Instruction call :
          primitive == Primitive.BARRIER
              ? List.<Instruction>of()
              : primitive.callsIn(builder.module())) {
        builder.before(call);
        Value value =
            primitive == Primitive.WORK_DIM
                ? word(ShaderAbi.Fact.DIMENSIONS, 0, 0)
                : primitive.alongAxis(builder, call.operand(0), axis -> along(primitive, axis));
        call.replaceWith(builder.resize(value, call.type().bits(), false));
      }
    }
  }

  /** The argument is copied to a variable word by word, and the optimiser takes that apart. */
  private void replace(IrFunction kernel, Parameter parameter) {
    Value argument = kernel.parameters().get(parameter.position());
    int words = Math.ceilDiv(parameter.type().size(), Integer.BYTES);
    Instruction copy =
        builder
            .atStart(kernel.entry())
            .variable(builder.context().integer(Integer.SIZE).array(words));
    copy.rename(parameter.name() + ".copy");
    copy.setAlignment(ShaderAbi.ALIGNMENT);
    builder.after(copy);
    for (int word = 0; word < words; word++) {
      builder
          .store(
              word(ShaderAbi.Fact.ARGUMENT, parameter.position(), word),
              builder.advance(copy, (long) word * Integer.BYTES))
          .setAlignment(Integer.BYTES);
    }
    argument.replaceUsesWith(
        argument.type().isPointer()
            ? builder.toAddressSpaceOf(argument.type(), copy)
            : builder.load(argument.type(), copy));
  }

  private Value along(Primitive primitive, int axis) {
    return switch (primitive) {
      case LOCAL_ID -> builtIn(Marker.LOCAL_ID, axis);
      case LOCAL_SIZE -> builtIn(Marker.LOCAL_SIZE, axis);
      case GLOBAL_ID ->
          builder.add(whole(ShaderAbi.Fact.FIRST_ID, axis), builtIn(Marker.GLOBAL_ID, axis));
      case GROUP_ID ->
          builder.add(whole(ShaderAbi.Fact.FIRST_GROUP, axis), builtIn(Marker.GROUP_ID, axis));
      case ENQUEUED_LOCAL_SIZE -> word(ShaderAbi.Fact.ENQUEUED_LOCAL_SIZE, axis, 0);
      case GLOBAL_SIZE -> whole(ShaderAbi.Fact.GLOBAL_SIZE, axis);
      case GLOBAL_OFFSET -> whole(ShaderAbi.Fact.GLOBAL_OFFSET, axis);
      case GROUP_COUNT -> whole(ShaderAbi.Fact.GROUP_COUNT, axis);
      default -> throw new Untranslatable(primitive.toString());
    };
  }

  private Value builtIn(Marker marker, int axis) {
    long limit =
        switch (marker) {
          case LOCAL_ID -> maxLocalSize.get(axis);
          case LOCAL_SIZE -> maxLocalSize.get(axis) + 1;
          default -> Integer.MAX_VALUE;
        };
    Instruction value =
        marker.call(
            builder,
            builder.context().integer(Integer.SIZE),
            builder.int32(axis),
            builder.int64(limit));
    value.promiseBelow(limit);
    return builder.resize(value, Long.SIZE, false);
  }

  private Value whole(ShaderAbi.Fact fact, int index) {
    return read(Long.SIZE, fact, index, 0);
  }

  private Value word(ShaderAbi.Fact fact, int index, int word) {
    return read(Integer.SIZE, fact, index, word);
  }

  private Value read(int bits, ShaderAbi.Fact fact, int index, int word) {
    return Marker.LAUNCH_VALUE.call(
        builder,
        builder.context().integer(bits),
        builder.int32(FACTS.indexOf(fact)),
        builder.int32(index),
        builder.int32(word));
  }
}
