package dev.gantry.llvm.group;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.Shapes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the work-items of a group may be apart, in a portable kernel whose calls are inlined. */
final class Divergence {
  private final IrFunction kernel;
  private final Builder builder;
  private final ControlFlow flow;
  private final Shapes shapes;

  /** First gives the kernel the form that the analysis takes, and that {@link #demote} keeps. */
  Divergence(IrFunction kernel, Builder builder) {
    this.kernel = kernel;
    this.builder = builder;
    builder.splitBefore(kernel.entry().terminator());
    Region.normalize(kernel, builder, Long.MAX_VALUE);
    kernel.runPasses("break-crit-edges");
    flow = new ControlFlow(kernel);
    shapes =
        Shapes.acrossGroup(
            new Region(kernel, flow, builder.module().layout(), Long.MAX_VALUE),
            this::differsByWorkItem);
  }

  ControlFlow flow() {
    return flow;
  }

  /** Whether some work-items may run a block while others are elsewhere. */
  boolean isPartial(Block block) {
    return shapes.isMasked(block);
  }

  /** Makes values pass between blocks through memory, so that the spans can get other edges. */
  void demote(List<List<Block>> spans) {
    spans.forEach(this::hoistIndices);
    kernel.runPasses("reg2mem");
  }

  /** Returns the runs of blocks that work-items enter together, part in, and leave together. */
  List<List<Block>> spans() {
    List<List<Block>> spans = new ArrayList<>();
    int end = 0;
    for (Block block : flow.blocks()) {
      int position = flow.position(block);
      boolean continues =
          position < end || (position == end && !spans.isEmpty() && shapes.isMasked(block));
      boolean apart = shapes.isMasked(block) || shapes.diverges(block);
      if (apart && !continues) {
        spans.add(new ArrayList<>());
      }
      if (apart || continues) {
        spans.getLast().add(block);
      }
      if (apart) {
        end =
            Math.max(
                end,
                flow.successors(block).stream()
                    .mapToInt(flow::position)
                    .reduce(position + 1, Math::max));
      }
    }
    return spans;
  }

  /**
   * Moves ids and addresses out of a span where their operands allow. Afterwards they would pass
   * through phis, which hide strides and keep private variables in memory.
   */
  private void hoistIndices(List<Block> span) {
    for (Block block : span) {
      for (Instruction instruction :
          block.instructions().stream().filter(Divergence::isIndexArithmetic).toList()) {
        Block earliest =
            instruction.inputs().stream()
                .flatMap(
                    input ->
                        input instanceof Instruction defined
                            ? Stream.of(defined.block())
                            : Stream.empty())
                .max(Comparator.comparingInt(flow::position))
                .orElse(kernel.entry());
        if (!earliest.equals(block) && flow.position(earliest) <= flow.position(span.getFirst())) {
          builder.before(earliest.terminator()).move(instruction);
        }
      }
    }
  }

  static boolean isIndexArithmetic(Instruction instruction) {
    return switch (instruction.opcode()) {
      case ADD, SUB, MUL, SHL, LSHR, ASHR, AND, OR, XOR, ICMP, ELEMENT_POINTER -> true;
      case CALL ->
          primitiveOf(instruction).filter(primitive -> primitive != Primitive.BARRIER).isPresent();
      default -> instruction.opcode().isCast();
    };
  }

  private static Optional<Primitive> primitiveOf(Instruction call) {
    return call.callee().flatMap(callee -> Primitive.of(callee.name()));
  }

  /** Private memory differs, and a struct argument is private. */
  private boolean differsByWorkItem(Instruction instruction) {
    List<Value> parameters = kernel.parameters();
    return primitiveOf(instruction)
        .map(primitive -> primitive == Primitive.LOCAL_ID || primitive == Primitive.GLOBAL_ID)
        .orElseGet(
            () ->
                instruction.opcode() == Opcode.ALLOCA
                    || Effects.isPerWorkItem(instruction)
                    || instruction.inputs().stream()
                        .map(parameters::indexOf)
                        .anyMatch(
                            position -> position >= 0 && kernel.byValueType(position).isPresent()));
  }
}
