package dev.gantry.llvm.group;

import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the calls of warp functions that name the lanes to wait for. */
final class MaskedCalls {
  private record Computation(Opcode opcode, Type type, List<Value> operands) {}

  private final Map<Computation, Value> firstResults = new HashMap<>();
  private final Map<Value, Value> representatives = new HashMap<>();

  private MaskedCalls() {}

  /** Whether a function must still be a call. Those with parameters take a mask first. */
  static boolean isWarpFunction(IrFunction function) {
    return function.name().contains("gantry_emulated_");
  }

  /** Returns each call's mask. One value stands for all that are computed alike, as a tile's is. */
  static Map<Instruction, Value> in(IrFunction kernel) {
    var equal = new MaskedCalls();
    Map<Instruction, Value> masks = new LinkedHashMap<>();
    for (Instruction call : kernel.instructions(Opcode.CALL)) {
      if (call.callee().filter(MaskedCalls::isWarpFunction).isPresent()
          && !call.inputs().isEmpty()
          && !GroupCalls.is(call.operand(0), "_Z28gantry_emulated_default_maskv")) {
        masks.put(call, equal.representative(call.operand(0)));
      }
    }
    return masks;
  }

  private Value representative(Value value) {
    if (!(value instanceof Instruction instruction)
        || !Divergence.isIndexArithmetic(instruction)
        || Set.of(Opcode.ICMP, Opcode.ELEMENT_POINTER).contains(value.opcode())) {
      return value;
    }
    Value known = representatives.get(value);
    if (known == null) {
      List<Value> operands = value.operands().stream().map(this::representative).toList();
      known =
          firstResults.computeIfAbsent(
              new Computation(value.opcode(), value.type(), operands), _ -> value);
      representatives.put(value, known);
    }
    return known;
  }
}
