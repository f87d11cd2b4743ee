package dev.gantry.llvm.check;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.AccessSite;
import dev.gantry.ports.entry.ObjectLabel;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The operands of a {@link Marker#CHECK} call. The launch ends unless {@code bytes} at {@code
 * address} lie within the object.
 *
 * @param site the address of an {@link AccessSite} as text
 * @param step for a check of a loop's last iteration, how far the address moves in each; else zero
 */
public record Check(Value address, Bounds bounds, long bytes, Value site, Value step) {
  /**
   * The object that a pointer was derived from.
   *
   * @param label the address of an {@link ObjectLabel} as text
   */
  public record Bounds(Value base, Value size, Value label) {
    List<Value> parts() {
      return List.of(base, size, label);
    }

    static Bounds of(IntFunction<Value> part) {
      return new Bounds(part.apply(0), part.apply(1), part.apply(2));
    }
  }

  public static Check of(Instruction call) {
    return new Check(
        call.operand(0),
        Bounds.of(i -> call.operand(1 + i)),
        Marker.argument(call, 4),
        call.operand(5),
        call.operand(6));
  }

  Check at(Value newAddress, Value newStep) {
    return new Check(newAddress, bounds, bytes, site, newStep);
  }

  Instruction insert(Builder builder) {
    return Marker.CHECK.call(
        builder,
        builder.context().voidType(),
        address,
        bounds.base(),
        bounds.size(),
        bounds.label(),
        builder.int64(bytes),
        site,
        step);
  }
}
