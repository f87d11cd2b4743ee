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
import java.util.List;
import java.util.function.Predicate;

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
      kernel.runPasses("reg2mem");
      var walk = new SpanWalk(region.flow(), calls, waits);
      spans.forEach(walk::rewrite);
    }
    kernel.runPasses("mem2reg,instsimplify,simplifycfg");
  }

  /** Private memory differs, and a struct argument is private. */
  private boolean differsByWorkItem(Instruction instruction) {
    List<Value> parameters = kernel.parameters();
    return instruction
        .callee()
        .flatMap(callee -> Primitive.of(callee.name()))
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
