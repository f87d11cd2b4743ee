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
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes every work-item of a group reach the same waits in the same order, whichever way its
 * branches go, so that each wait can be a barrier.
 *
 * <p>A span is a run of blocks in which work-items may be apart. There, each work-item notes the
 * block that it wants next, and all walk through the span together: a work-item runs the code
 * between two waits only if it wants a block of it. A loop with a wait goes round for as long as
 * anyone wants its header. The rest of the kernel stays as it is.
 */
final class Convergence {
  private final IrFunction kernel;
  private final GroupCalls calls;
  private final Builder builder;
  private final Predicate<Instruction> waits;

  Convergence(IrFunction kernel, GroupCalls calls, Predicate<Instruction> waits) {
    this.kernel = kernel;
    this.calls = calls;
    this.waits = waits;
    builder = calls.builder();
  }

  /** Rewrites the spans in which some work-items may miss a wait that needs them all. */
  void run(Predicate<Instruction> needsAll) {
    kernel.instructions(Opcode.CALL).stream().filter(waits).forEach(builder::splitBefore);
    builder.splitBefore(kernel.entry().terminator());
    Region.normalize(kernel, builder, Long.MAX_VALUE);
    // reg2mem would split these edges, and must not change the blocks that were analysed.
    kernel.runPasses("break-crit-edges");
    var region =
        new Region(kernel, new ControlFlow(kernel), builder.module().layout(), Long.MAX_VALUE);
    Shapes shapes = Shapes.acrossGroup(region, this::differsByWorkItem);
    List<List<Block>> spans =
        spansOf(region.flow(), shapes).stream()
            .filter(
                span ->
                    span.stream()
                        .anyMatch(
                            block ->
                                shapes.isMasked(block)
                                    && block.instructions().stream().anyMatch(needsAll)))
            .toList();
    if (!spans.isEmpty()) {
      spans.forEach(span -> hoistIndices(span, region.flow()));
      kernel.runPasses("reg2mem");
      var walk = new SpanWalk(region.flow(), calls, waits);
      spans.forEach(walk::rewrite);
    }
    kernel.runPasses("mem2reg,instsimplify,simplifycfg");
  }

  /**
   * Moves ids and addresses out of a span where their operands allow. Afterwards they would pass
   * through phis, which hide strides and keep private variables in memory.
   */
  private void hoistIndices(List<Block> span, ControlFlow flow) {
    for (Block block : span) {
      for (Instruction instruction :
          block.instructions().stream().filter(Convergence::isIndexArithmetic).toList()) {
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

  private static boolean isIndexArithmetic(Instruction instruction) {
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

  private static List<List<Block>> spansOf(ControlFlow flow, Shapes shapes) {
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
}
