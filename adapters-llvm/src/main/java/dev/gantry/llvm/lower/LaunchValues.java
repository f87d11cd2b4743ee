package dev.gantry.llvm.lower;

import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.LaunchBlock;

/** Builds the values that describe a work-item's launch: constants where the variant knows them. */
record LaunchValues(Builder builder, LaunchFacts facts) {
  Value field(Type type, long offset) {
    return Marker.LAUNCH_VALUE.call(builder, type, builder.int64(offset));
  }

  Value field(long offset) {
    return field(builder.context().integer(Long.SIZE), offset);
  }

  /** Returns a size or an offset of the range, by way of 32 bits where it fits. */
  Value field(LaunchBlock.PerAxis field, int axis) {
    if (!facts.smallIds()) {
      return field(field.offset(axis));
    }
    return builder.resize(
        below(1L << 31, field(builder.context().integer(Integer.SIZE), field.offset(axis))),
        Long.SIZE,
        false);
  }

  /** Returns a 32-bit local id. */
  Value localId(int axis) {
    long limit = facts.axis(axis).limit();
    return limit == 1 ? builder.int32(0) : id(Marker.LOCAL_ID, Integer.SIZE, axis, limit);
  }

  Value globalId(int axis) {
    return builder.resize(
        facts.smallIds()
            ? id(Marker.GLOBAL_ID, Integer.SIZE, axis, Integer.MAX_VALUE)
            : id(Marker.GLOBAL_ID, Long.SIZE, axis, Long.MAX_VALUE),
        Long.SIZE,
        false);
  }

  Value groupId(int axis) {
    Value id =
        Marker.GROUP_ID.call(
            builder,
            builder.context().integer(facts.smallIds() ? Integer.SIZE : Long.SIZE),
            builder.int32(axis));
    return builder.resize(
        below(facts.smallIds() ? Integer.MAX_VALUE : Long.MAX_VALUE, id), Long.SIZE, false);
  }

  /** Returns the 32-bit size of the groups, leaving aside smaller ones at the edge. */
  Value enqueuedLocalSize(int axis) {
    return facts.axis(axis).exact()
        ? builder.int32(facts.axis(axis).size())
        : below(
            LaunchFacts.MAX_TILE_SIZE + 1,
            field(
                builder.context().integer(Integer.SIZE),
                LaunchBlock.PerAxis.LOCAL_SIZE.offset(axis)));
  }

  /** Returns the 32-bit size of the work-item's own group. */
  Value localSize(int axis) {
    return facts.axis(axis).exact()
        ? enqueuedLocalSize(axis)
        : below(
            LaunchFacts.MAX_TILE_SIZE + 1,
            Marker.LOCAL_SIZE.call(
                builder, builder.context().integer(Integer.SIZE), builder.int32(axis)));
  }

  private Value id(Marker marker, int bits, int axis, long limit) {
    return below(
        limit,
        marker.call(
            builder, builder.context().integer(bits), builder.int32(axis), builder.int64(limit)));
  }

  private static Value below(long limit, Value call) {
    ((Instruction) call).promiseBelow(limit);
    return call;
  }
}
