package dev.gantry.llvm.link;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Traces the generic pointers of one function back to the address spaces that they came from. It
 * builds either the number of that space, or the same pointer in one given space.
 */
final class PointerTrace {
  private static final int NULL = -1;

  private final IrFunction function;
  private final Builder builder;
  private final Type wanted;
  private final Map<Value, Value> traced = new HashMap<>();
  private final Map<Value, Value> shadows = new HashMap<>();

  /** Takes an integer type for the number, or the type of a pointer to one space. */
  PointerTrace(IrFunction function, Builder builder, Type wanted) {
    this.wanted = wanted;
    this.function = function;
    this.builder = builder;
  }

  /** Builds a value that is known wherever the pointer is. */
  Value of(Value pointer) {
    Value known = traced.get(pointer);
    if (known == null) {
      known = trace(pointer);
      traced.put(pointer, known);
    }
    return known;
  }

  private Value trace(Value pointer) {
    boolean absent = pointer.isNull() || pointer.isUndefined();
    if (absent || !isGeneric(pointer)) {
      return wanted.isPointer()
          ? (pointer.type().equals(wanted) ? pointer : wanted.zero())
          : wanted.constant(absent ? NULL : pointer.type().addressSpace());
    }
    return switch (pointer.opcode()) {
      case ADDRESS_SPACE_CAST, FREEZE -> of(pointer.operand(0));
      case ELEMENT_POINTER -> advanced(of(pointer.operand(0)), pointer);
      case SELECT -> {
        Value whenTrue = of(pointer.operand(1));
        Value whenFalse = of(pointer.operand(2));
        yield builder.before((Instruction) pointer).select(pointer.operand(0), whenTrue, whenFalse);
      }
      case PHI -> merged((Instruction) pointer);
      case LOAD -> loaded((Instruction) pointer);
      default -> throw untraceable(pointer);
    };
  }

  private Value advanced(Value base, Value step) {
    if (!wanted.isPointer() || base.isNull()) {
      return base;
    }
    if (step instanceof Instruction instruction) {
      builder.before(instruction);
    }
    List<Value> operands = step.operands();
    return builder.elementPointer(step.indexedType(), base, operands.subList(1, operands.size()));
  }

  private Value merged(Instruction pointer) {
    Instruction space = builder.before(pointer).phi(wanted);
    traced.put(pointer, space);
    pointer.incomingBlocks().forEach(from -> space.addIncoming(of(pointer.incoming(from)), from));
    return space;
  }

  /** A private array of pointers gets a shadow, which holds each one's trace at the same offset. */
  private Value loaded(Instruction load) {
    Value array = addressOf(load).root();
    if (array.opcode() != Opcode.ALLOCA || !isOnlyAccessed(array)) {
      throw untraceable(load);
    }
    builder.before(load);
    boolean first = !shadows.containsKey(array);
    Value shadow =
        shadows.computeIfAbsent(
            array, _ -> builder.variable(((Instruction) array).allocatedType()));
    Value space = builder.load(wanted, addressOf(load).build(builder, shadow));
    traced.put(load, space);
    if (first) {
      for (Instruction store : function.instructions(Opcode.STORE)) {
        if (isGeneric(store.operand(0)) && addressOf(store).root().equals(array)) {
          Value stored = of(store.operand(0));
          builder.before(store).store(stored, addressOf(store).build(builder, shadow));
        }
      }
    }
    return space;
  }

  private Address addressOf(Instruction access) {
    return Address.of(access.address(), builder.module().layout());
  }

  private static boolean isOnlyAccessed(Value pointer) {
    return Use.allOf(pointer).stream()
        .allMatch(
            use ->
                switch (use.user().opcode()) {
                  case LOAD, STORE -> use.position() == use.user().addressPosition();
                  case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> isOnlyAccessed(use.user());
                  default -> use.user().intrinsic().startsWith("llvm.lifetime");
                });
  }

  private static boolean isGeneric(Value value) {
    return value.type().isPointer() && value.type().addressSpace() == PortableIr.GENERIC_SPACE;
  }

  private GantryException untraceable(Value pointer) {
    return ErrorCode.UNSUPPORTED.error(
        (pointer instanceof Instruction ? pointer : function).location().prefix()
            + "to_global, to_local, to_private and get_fence are not supported on a pointer that"
            + " comes from an integer, or from local or global memory");
  }
}
