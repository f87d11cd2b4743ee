package dev.gantry.llvm.lower;

import dev.gantry.domain.Size;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Gang;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.Shapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Fetches the next group's part of each buffer while this group runs. A group reads its input,
 * works in local memory, and writes its output; the processor's own prefetcher stalls in between.
 */
final class Prefetching {
  /** How many work-items ahead to fetch, which gives memory time to answer. */
  private static final long DISTANCE = 256;

  private final Builder builder;
  private final long groupsAhead;
  private final long groupWidth;
  private final Map<Value, Optional<Value>> ahead = new HashMap<>();

  private Prefetching(Builder builder, Size group) {
    this.builder = builder;
    groupsAhead = Math.ceilDiv(DISTANCE, group.volume());
    groupWidth = group.x();
  }

  static void run(Region kernel, Size group, Builder builder) {
    Shapes shapes = Shapes.within(new Gang(0, 2, 1, 1), kernel);
    for (Block block : kernel.flow().blocks()) {
      var prefetching = new Prefetching(builder, group);
      for (Instruction access :
          kernel.flow().loopOf(block).isEmpty() ? block.instructions() : List.<Instruction>of()) {
        if (access.isPlainAccess()
            && shapes.of(access.address()).isScalar()
            && shapes.isDense(access)
            && Marker.LAUNCH_VALUE.marks(Address.of(access.address(), kernel.layout()).root())) {
          builder.before(access);
          prefetching
              .inLaterGroup(access.address())
              .filter(address -> !address.equals(access.address()))
              .ifPresent(
                  address -> Marker.PREFETCH.call(builder, builder.context().voidType(), address));
        }
      }
    }
    kernel.function().runPasses("dce");
  }

  /** Builds what a value will be in a later group, if it follows from the ids alone. */
  private Optional<Value> inLaterGroup(Value value) {
    if (!(value instanceof Instruction computed)) {
      return Optional.of(value);
    }
    Optional<Value> known = ahead.get(value);
    if (known == null) {
      known = derive(computed);
      ahead.put(value, known);
    }
    return known;
  }

  private Optional<Value> derive(Instruction value) {
    Optional<Marker> marker = Marker.of(value);
    if (marker.isPresent()) {
      boolean moves =
          (marker.get() == Marker.GLOBAL_ID || marker.get() == Marker.GROUP_ID)
              && Marker.argument(value, 0) == 0;
      return Optional.of(
          moves
              ? builder.add(
                  value, groupsAhead * (marker.get() == Marker.GLOBAL_ID ? groupWidth : 1))
              : value);
    }
    if (!Recomputation.isCheap(value)) {
      return Optional.empty();
    }
    List<Value> inputs =
        value.inputs().stream().flatMap(input -> inLaterGroup(input).stream()).toList();
    if (inputs.size() < value.inputs().size()) {
      return Optional.empty();
    }
    return Optional.of(inputs.equals(value.inputs()) ? value : builder.copy(value, inputs));
  }
}
