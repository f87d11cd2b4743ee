package dev.gantry.llvm.stages;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Identifiers;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Wraps functions in the form that OpenMP's offload runtime calls: a leading {@code dyn_ptr}, and
 * then a 64-bit slot for each parameter. A scalar is in the low bits of its slot. A struct or a
 * vector is passed by its address.
 */
public final class OffloadEntries {
  private OffloadEntries() {}

  /** Adds the wrapper of a function with these parameters, and leaves the builder inside it. */
  public static List<Value> begin(Builder builder, String name, List<Type> parameters) {
    Context context = builder.context();
    List<Type> slots =
        Stream.concat(
                Stream.of(context.pointer()),
                parameters.stream()
                    .map(
                        type -> isByAddress(type) ? context.pointer() : context.integer(Long.SIZE)))
            .toList();
    IrFunction wrapper =
        builder
            .module()
            .addFunction(Identifiers.OFFLOAD_PREFIX + name, context.voidType().function(slots));
    wrapper.parameters().getFirst().rename("dyn_ptr");
    wrapper.export();
    builder.atEnd(wrapper.addBlock("entry"));
    return IntStream.range(0, parameters.size())
        .mapToObj(i -> fromSlot(builder, wrapper.parameters().get(i + 1), parameters.get(i)))
        .toList();
  }

  /** Wraps a function that a module defines, and returns the wrapper. */
  public static IrFunction wrap(IrFunction function, String name, Builder builder) {
    builder.call(
        function, begin(builder, name, function.parameters().stream().map(Value::type).toList()));
    builder.returnVoid();
    return builder.block().function();
  }

  /** Returns a function that the options name as an offload entry. */
  public static IrFunction find(IrModule module, String name) {
    return module
        .function(name)
        .filter(function -> !function.isDeclaration())
        .orElseThrow(
            () ->
                ErrorCode.LINK_FAILED.error(
                    "the offload entry '"
                        + name
                        + "' is not a kernel or a function of this program"));
  }

  private static boolean isByAddress(Type type) {
    return type.isPointer() || !type.isScalar();
  }

  private static Value fromSlot(Builder builder, Value slot, Type type) {
    if (isByAddress(type)) {
      return type.isPointer() ? builder.toAddressSpaceOf(type, slot) : builder.load(type, slot);
    }
    int bits =
        type.isInteger() ? type.bits() : (int) builder.module().layout().size(type) * Byte.SIZE;
    return builder.cast(Opcode.BITCAST, builder.resize(slot, bits, false), type);
  }
}
