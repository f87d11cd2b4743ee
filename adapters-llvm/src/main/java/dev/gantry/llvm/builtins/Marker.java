package dev.gantry.llvm.builtins;

import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Calls that stand for something while a kernel is transformed, and that the last stage of lowering
 * replaces. LLVM's passes see only how they behave.
 */
public enum Marker {
  /** {@code (axis, limit)}: the work-item's position in its group, which is below the limit. */
  LOCAL_ID(Effect.NONE),
  /** {@code (axis, limit)}. */
  GLOBAL_ID(Effect.NONE),
  /** {@code (axis)}. */
  GROUP_ID(Effect.NONE),
  /** {@code (axis)}: the size of this group, which may be smaller at the edge of the range. */
  LOCAL_SIZE(Effect.NONE),
  /** The work-item's position among those that run at once. */
  LANE(Effect.NONE),
  /** How many work-items run at once. */
  LANE_COUNT(Effect.NONE),
  /** {@code (position)}: the size in bytes of what a pointer parameter points to. */
  ARGUMENT_SIZE(Effect.NONE),
  /** {@code (offset)}: a value in the launch block. */
  LAUNCH_VALUE(Effect.NONE),
  /** {@code (offset)}: an address in the launch block. */
  LAUNCH_ADDRESS(Effect.NONE),
  /** {@code (offset)}: an address in the memory that the running thread has to itself. */
  SCRATCH(Effect.NONE),
  /** An address that is never accessed, from which offsets are measured. */
  ORIGIN(Effect.NONE),
  /** The values that a whole group shares, as they were at the last barrier. */
  SHARED_BEFORE(Effect.NONE),
  /** The values that a whole group shares, as they will be after the next barrier. */
  SHARED_AFTER(Effect.NONE),
  /** {@code (address)}: says that memory will be needed soon. */
  PREFETCH(Effect.OUTSIDE_MEMORY),
  /** Ends the launch unless an access is in bounds. */
  CHECK(Effect.OUTSIDE_MEMORY),
  /** {@code (message)}: ends the launch. */
  FAIL(Effect.OUTSIDE_MEMORY),
  /** Ends the launch if it has been told to stop. */
  STOP_CHECK(Effect.OUTSIDE_MEMORY),
  /** Takes every pointer parameter, so that LLVM expects their memory to change. */
  BARRIER(Effect.SYNCHRONISES);

  private enum Effect {
    NONE,
    OUTSIDE_MEMORY,
    SYNCHRONISES;

    List<Attribute> attributes() {
      return switch (this) {
        case NONE ->
            List.of(
                Attribute.NO_UNWIND,
                Attribute.NO_MEMORY,
                Attribute.WILL_RETURN,
                Attribute.SPECULATABLE);
        case OUTSIDE_MEMORY ->
            List.of(Attribute.NO_UNWIND, Attribute.HIDDEN_MEMORY, Attribute.NO_MERGE);
        case SYNCHRONISES ->
            List.of(
                Attribute.NO_UNWIND,
                Attribute.CONVERGENT,
                Attribute.NO_DUPLICATE,
                Attribute.NO_MERGE);
      };
    }
  }

  private static final String PREFIX = "gantry.marker.";

  private final Effect effect;

  Marker(Effect effect) {
    this.effect = effect;
  }

  /** Returns the marker that a value is a call to. */
  public static Optional<Marker> of(Value value) {
    return value instanceof Instruction call
        ? call.callee().flatMap(Marker::declaredBy)
        : Optional.empty();
  }

  private static Optional<Marker> declaredBy(IrFunction function) {
    String name = function.name();
    return name.startsWith(PREFIX)
        ? Optional.of(valueOf(name.substring(PREFIX.length(), name.indexOf(' '))))
        : Optional.empty();
  }

  /** Returns the constant that a marker call has as an argument. */
  public static long argument(Value call, int position) {
    return call.operand(position).asLong().orElseThrow();
  }

  public boolean marks(Value value) {
    return of(value).orElse(null) == this;
  }

  public boolean isPure() {
    return effect == Effect.NONE;
  }

  public Instruction call(Builder builder, Type result, Value... arguments) {
    Type type = result.function(Arrays.stream(arguments).map(Value::type).toList());
    String name = PREFIX + name() + " " + type;
    IrFunction function =
        builder
            .module()
            .function(name)
            .orElseGet(
                () -> {
                  IrFunction declared = builder.module().addFunction(name, type);
                  effect.attributes().forEach(declared::add);
                  return declared;
                });
    return builder.call(function, List.of(arguments));
  }

  public List<Instruction> callsIn(IrFunction function) {
    return function.instructions(Opcode.CALL).stream().filter(this::marks).toList();
  }
}
