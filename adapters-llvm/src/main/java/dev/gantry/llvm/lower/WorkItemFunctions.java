package dev.gantry.llvm.lower;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.LaunchBlock;

/** Replaces the work-item functions and the barrier by markers and constants. */
record WorkItemFunctions(Builder builder, LaunchValues launch) {
  void replaceIn(IrFunction kernel) {
    for (Primitive primitive : Primitive.values()) {
      for (Instruction call : primitive.callsIn(builder.module())) {
        builder.before(call);
        switch (primitive) {
          case BARRIER -> {
            Marker.BARRIER.call(
                builder,
                call.type(),
                kernel.parameters().stream()
                    .filter(parameter -> parameter.type().isPointer())
                    .toArray(Value[]::new));
            call.erase();
          }
          case WORK_DIM -> call.replaceWith(launch.field(call.type(), LaunchBlock.DIMENSIONS));
          default ->
              call.replaceWith(
                  builder.resize(
                      primitive.alongAxis(builder, call.operand(0), axis -> along(primitive, axis)),
                      call.type().bits(),
                      false));
        }
      }
    }
  }

  private Value along(Primitive primitive, int axis) {
    return switch (primitive) {
      case GLOBAL_ID -> launch.globalId(axis);
      case LOCAL_ID -> launch.localId(axis);
      case GROUP_ID -> launch.groupId(axis);
      case LOCAL_SIZE -> launch.localSize(axis);
      case ENQUEUED_LOCAL_SIZE -> launch.enqueuedLocalSize(axis);
      case GLOBAL_SIZE -> launch.field(LaunchBlock.PerAxis.GLOBAL_SIZE, axis);
      case GLOBAL_OFFSET -> launch.field(LaunchBlock.PerAxis.GLOBAL_OFFSET, axis);
      case GROUP_COUNT -> launch.field(LaunchBlock.PerAxis.GROUP_COUNT, axis);
      case WORK_DIM, BARRIER -> throw new IllegalArgumentException(primitive + " has no axis");
    };
  }
}
