package dev.gantry.llvm.lower;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Shape;
import dev.gantry.llvm.vectorize.Shapes;
import java.util.List;
import java.util.OptionalLong;

/**
 * The place where a value waits while the rest of the group reaches a barrier.
 *
 * @param place an offset among the shared values, or a reservation in the slots
 */
record CarriedValue(
    Type type,
    boolean shared,
    long place,
    OptionalLong likelyStride,
    ScratchMemory scratch,
    Builder builder) {
  static CarriedValue reserve(
      Type type, Shape acrossGroup, ScratchMemory scratch, Builder builder) {
    long size = sizeOf(type, builder);
    return acrossGroup.isUniform()
        ? new CarriedValue(
            type, true, scratch.reserveShared(size), OptionalLong.empty(), scratch, builder)
        : new CarriedValue(
            type,
            false,
            scratch.reserve(size),
            acrossGroup.hasStride() ? OptionalLong.of(acrossGroup.stride()) : OptionalLong.empty(),
            scratch,
            builder);
  }

  static CarriedValue reserveForEach(Type type, ScratchMemory scratch, Builder builder) {
    return new CarriedValue(
        type,
        false,
        scratch.reserve(sizeOf(type, builder)),
        OptionalLong.empty(),
        scratch,
        builder);
  }

  void save(Value value) {
    builder.store(
        type.isBoolean() ? builder.resize(value, Integer.SIZE, true) : value,
        address(Marker.SHARED_AFTER));
  }

  Value restore() {
    Instruction stored = builder.load(storedType(type, builder), address(Marker.SHARED_BEFORE));
    likelyStride.ifPresent(
        stride -> stored.annotate(Shapes.STRIDE_HINT, List.of(String.valueOf(stride))));
    return type.isBoolean() ? builder.compare(Comparison.LESS, stored, 0) : stored;
  }

  private Value address(Marker sharedValues) {
    return shared
        ? builder.advance(sharedValues.call(builder, builder.context().pointer()), place)
        : scratch.inSlot(place, sizeOf(type, builder));
  }

  private static long sizeOf(Type type, Builder builder) {
    return builder.module().layout().accessSize(storedType(type, builder));
  }

  private static Type storedType(Type type, Builder builder) {
    return type.isBoolean() ? builder.context().integer(Integer.SIZE) : type;
  }
}
