package dev.gantry.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Size;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Gang;
import dev.gantry.llvm.vectorize.Surroundings;
import dev.gantry.ports.entry.FaultField;
import dev.gantry.ports.entry.LaunchBlock;
import dev.gantry.ports.entry.Status;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The state of an entry point as it is built: what the markers stand for, and how a fault is
 * reported.
 */
final class Frame {
  private record Field(Type type, long offset) {}

  private final Builder builder;
  private final Builder prologue;
  private final LaunchFacts facts;
  private final Value launch;
  private final Value scratch;
  private final Instruction sharedBefore;
  private final Instruction sharedAfter;
  private final long sharedBytes;
  private final Map<Field, Value> fields = new HashMap<>();
  private final Map<FaultField, Instruction> faultValues = new EnumMap<>(FaultField.class);
  private @Nullable Block faultBlock;
  private List<Value> groupId = List.of();
  private List<Value> firstGlobalId = List.of();
  private List<Value> localSize = List.of();

  Frame(Builder builder, LaunchFacts facts, Value launch, Value scratch, long sharedBytes) {
    this.builder = builder;
    this.facts = facts;
    this.launch = launch;
    this.scratch = scratch;
    this.sharedBytes = sharedBytes;
    prologue = builder.module().builder();
    sharedBefore = builder.variable(builder.context().integer(Byte.SIZE).array(sharedBytes));
    sharedAfter = builder.variable(sharedBefore.allocatedType());
  }

  Value field(LaunchBlock.PerAxis field, int axis) {
    return field(builder.context().integer(Long.SIZE), field.offset(axis));
  }

  void enterGroup(List<Value> id) {
    groupId = id;
    List<Value> start =
        byAxis(axis -> builder.multiply(id.get(axis), field(LaunchBlock.PerAxis.LOCAL_SIZE, axis)));
    firstGlobalId =
        byAxis(
            axis -> builder.add(start.get(axis), field(LaunchBlock.PerAxis.GLOBAL_OFFSET, axis)));
    localSize =
        byAxis(
            axis ->
                facts.axis(axis).exact()
                    ? builder.int32(facts.axis(axis).size())
                    : builder.resize(
                        builder.intrinsic(
                            "llvm.umin",
                            field(LaunchBlock.PerAxis.LOCAL_SIZE, axis),
                            builder.subtract(
                                field(LaunchBlock.PerAxis.GLOBAL_SIZE, axis), start.get(axis))),
                        Integer.SIZE,
                        false));
  }

  /** Returns the 32-bit size of the current group. */
  Value localSize(int axis) {
    return localSize.get(axis);
  }

  /** Publishes the shared values that the last region left. */
  void beginRegion() {
    Value size = builder.int64(sharedBytes);
    builder.call(
        builder
            .module()
            .intrinsic("llvm.memcpy", List.of(scratch.type(), scratch.type(), size.type())),
        List.of(sharedBefore, sharedAfter, size, builder.context().integer(1).zero()));
    builder.store(builder.int32(BarrierRegions.DONE), sharedAfter);
  }

  Value nextRegion() {
    return builder.load(builder.context().integer(Integer.SIZE), sharedAfter);
  }

  void stopIfAsked() {
    Instruction flag =
        builder.load(
            builder.context().integer(Long.SIZE), builder.advance(launch, LaunchBlock.STOP));
    flag.makeVolatile();
    Block stop = builder.newBlock("stop");
    Block going = builder.newBlock("going");
    builder.branch(builder.compare(Comparison.NOT_EQUAL, flag, 0), stop, going).expect(false);
    builder.atEnd(stop).returnValue(builder.int32(Status.STOPPED));
    builder.atEnd(going);
  }

  /** Returns the surroundings of a gang, given the 32-bit local id of its first work-item. */
  Surroundings around(Gang gang, List<Value> localId) {
    return new Surroundings() {
      @Override
      public Value bind(Marker marker, Type type, List<Value> arguments, int row) {
        IntSupplier axis = () -> (int) arguments.getFirst().asLong().orElseThrow();
        return switch (marker) {
          case LOCAL_ID -> localId(axis.getAsInt(), row);
          case GLOBAL_ID -> globalId(axis.getAsInt(), row, type.bits());
          case GROUP_ID -> builder.resize(groupId.get(axis.getAsInt()), type.bits(), false);
          case LOCAL_SIZE -> localSize(axis.getAsInt());
          case LANE -> type.constant((long) row * gang.lanes());
          case LAUNCH_VALUE -> field(type, arguments.getFirst().asLong().orElseThrow());
          case LAUNCH_ADDRESS ->
              builder.toAddressSpaceOf(type, builder.advance(launch, arguments.getFirst()));
          case SCRATCH ->
              builder.toAddressSpaceOf(type, builder.advance(scratch, arguments.getFirst()));
          case ORIGIN -> builder.toAddressSpaceOf(type, scratch);
          case SHARED_BEFORE -> sharedBefore;
          case SHARED_AFTER -> sharedAfter;
          case LANE_COUNT, ARGUMENT_SIZE, PREFETCH, CHECK, FAIL, STOP_CHECK, BARRIER ->
              throw new IllegalArgumentException(marker + " should be gone");
        };
      }

      @Override
      public void report(Fault fault) {
        Map<FaultField, Value> record =
            new EnumMap<>(
                Map.of(
                    FaultField.LABEL,
                    fault.label(),
                    FaultField.SITE,
                    fault.site(),
                    FaultField.OBJECT_SIZE,
                    fault.size(),
                    FaultField.ACCESS_SIZE,
                    fault.bytes(),
                    FaultField.LOOP_STEP,
                    fault.step(),
                    FaultField.OFFSET,
                    fault.offset(),
                    FaultField.LANE_STRIDE,
                    builder.int64(fault.stride()),
                    FaultField.LANES,
                    fault.lanes(),
                    FaultField.LANE_AXIS,
                    builder.int64(gang.laneAxis())));
        IntStream.range(0, Size.DIMENSIONS)
            .forEach(
                axis -> record.put(FaultField.id(axis), globalId(axis, fault.row(), Long.SIZE)));
        Frame.this.report(record);
      }

      @Override
      public void stopIfAsked() {
        Frame.this.stopIfAsked();
      }

      private Value localId(int axis, int row) {
        return builder.add(localId.get(axis), axis == gang.rowAxis() ? row : 0);
      }

      private Value globalId(int axis, int row, int bits) {
        return builder.add(
            builder.resize(firstGlobalId.get(axis), bits, false),
            builder.resize(localId(axis, row), bits, false));
      }
    };
  }

  /** All checks share one block that writes the record, so each adds only a few moves. */
  private void report(Map<FaultField, Value> record) {
    if (faultBlock == null) {
      faultBlock = builder.newBlock("report");
      prologue.atEnd(faultBlock);
      record.forEach((field, value) -> faultValues.put(field, prologue.phi(value.type())));
      faultValues.forEach(
          (field, phi) -> prologue.store(phi, prologue.advance(scratch, field.offset())));
      prologue.returnValue(builder.int32(Status.FAULT));
    }
    faultValues.forEach(
        (field, phi) -> phi.addIncoming(requireNonNull(record.get(field)), builder.block()));
    builder.jump(faultBlock);
  }

  /** Loads a field of the launch block once, at the start of the function. */
  private Value field(Type type, long offset) {
    return fields.computeIfAbsent(
        new Field(type, offset),
        _ -> {
          prologue.atStart(builder.block().function().entry());
          return prologue.load(type, prologue.advance(launch, offset));
        });
  }

  private static List<Value> byAxis(IntFunction<Value> value) {
    return IntStream.range(0, Size.DIMENSIONS).mapToObj(value).toList();
  }
}
