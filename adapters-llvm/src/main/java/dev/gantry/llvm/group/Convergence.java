package dev.gantry.llvm.group;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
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
    var divergence = new Divergence(kernel, builder);
    List<List<Block>> spans =
        divergence.spans().stream()
            .filter(
                span ->
                    span.stream()
                        .filter(divergence::isPartial)
                        .anyMatch(block -> block.instructions().stream().anyMatch(needsAll)))
            .toList();
    if (!spans.isEmpty()) {
      divergence.demote(spans);
      spans.forEach(new SpanWalk(divergence.flow(), calls, waits)::rewrite);
    }
    kernel.runPasses("mem2reg,instsimplify,simplifycfg");
  }
}
