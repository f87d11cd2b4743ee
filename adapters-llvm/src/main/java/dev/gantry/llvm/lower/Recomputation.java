package dev.gantry.llvm.lower;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Shapes;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Recomputes cheap values, such as indices, after a barrier instead of storing them. That saves
 * memory traffic, and keeps their strides visible to the vectoriser.
 */
final class Recomputation {
  private static final int MAX_INSTRUCTIONS = 24;
  private static final int TOO_COSTLY = MAX_INSTRUCTIONS + 1;

  private record Placement(Value value, Block block) {}

  private final Builder builder;
  private final Shapes acrossGroup;
  private final Map<Value, Integer> costs = new HashMap<>();
  private final Map<Placement, Value> copies = new HashMap<>();

  private final Map<Block, Instruction> firstOriginal = new HashMap<>();

  private Recomputation(Builder builder, Shapes acrossGroup) {
    this.builder = builder;
    this.acrossGroup = acrossGroup;
  }

  static void run(Collection<Instruction> liveAcrossBarriers, Shapes acrossGroup, Builder builder) {
    var recomputation = new Recomputation(builder, acrossGroup);
    Map<Use, Instruction> uses = new LinkedHashMap<>();
    for (Instruction value : liveAcrossBarriers) {
      if (recomputation.isCopied(value)) {
        Use.allOf(value).stream()
            .filter(use -> !use.block().equals(value.block()))
            .forEach(use -> uses.put(use, value));
      }
    }
    Map<Use, Value> replacements = new LinkedHashMap<>();
    uses.forEach((use, value) -> replacements.put(use, recomputation.copyInto(use.block(), value)));
    replacements.forEach(Use::set);
  }

  private boolean isCopied(Value value) {
    return value instanceof Instruction instruction
        && isCheap(instruction)
        && costOf(instruction) <= MAX_INSTRUCTIONS;
  }

  private int costOf(Instruction value) {
    Integer known = costs.get(value);
    if (known == null) {
      known = Math.min(TOO_COSTLY, 1 + value.inputs().stream().mapToInt(this::costAsOperand).sum());
      costs.put(value, known);
    }
    return known;
  }

  /** What the whole group shares costs nothing to keep, so it need not be recomputed in turn. */
  private int costAsOperand(Value operand) {
    if (!(operand instanceof Instruction instruction) || acrossGroup.of(operand).isUniform()) {
      return 0;
    }
    return isCheap(instruction) ? costOf(instruction) : TOO_COSTLY;
  }

  static boolean isCheap(Instruction value) {
    return switch (value.opcode()) {
      case CALL ->
          Marker.of(value).filter(Marker::isPure).isPresent()
              || value.intrinsic().matches("llvm\\.[su]m(in|ax)");
      case UDIV, SDIV, UREM, SREM -> value.operand(1).isConstant();
      case ADD, SUB, MUL, SHL, LSHR, ASHR, AND, OR, XOR, ICMP, SELECT, FREEZE, ELEMENT_POINTER ->
          true;
      default -> value.opcode().isCast();
    };
  }

  /** Returns a copy at the start of a block that the value's own block dominates. */
  private Value copyInto(Block block, Value value) {
    if (!isCopied(value)) {
      return value;
    }
    Value known = copies.get(new Placement(value, block));
    if (known == null) {
      var original = (Instruction) value;
      List<Value> inputs = original.inputs().stream().map(input -> copyInto(block, input)).toList();
      known =
          builder
              .before(
                  firstOriginal.computeIfAbsent(
                      block, _ -> block.instructions().get(block.phis().size())))
              .copy(original, inputs);
      copies.put(new Placement(value, block), known);
    }
    return known;
  }
}
