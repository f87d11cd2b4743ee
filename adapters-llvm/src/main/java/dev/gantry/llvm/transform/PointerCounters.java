package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/**
 * Rewrites a pointer that a loop moves by a fixed step as its start plus a count of steps. Lanes
 * then share the count and keep their narrow indices, and checks can leave the loop.
 */
public final class PointerCounters {
  private PointerCounters() {}

  public static void run(IrFunction function, Builder builder) {
    function.runPasses("loop-simplify");
    var flow = new ControlFlow(function);
    for (ControlFlow.Loop loop : flow.loops()) {
      for (Instruction phi : loop.header().phis()) {
        if (phi.type().isPointer() && phi.incomingBlocks().size() == 2) {
          rewrite(phi, loop, builder);
        }
      }
    }
  }

  private static void rewrite(Instruction pointer, ControlFlow.Loop loop, Builder builder) {
    List<Block> sources = pointer.incomingBlocks();
    Block latch = loop.contains(sources.getFirst()) ? sources.getFirst() : sources.getLast();
    Block preheader = loop.contains(sources.getFirst()) ? sources.getLast() : sources.getFirst();
    Address step = Address.of(pointer.incoming(latch), builder.module().layout());
    if (!step.root().equals(pointer)
        || step.terms().stream().map(Address.Term::index).anyMatch(loop::defines)) {
      return;
    }
    Instruction count = builder.atStart(loop.header()).phi(builder.int64(0).type());
    count.addIncoming(builder.int64(0), preheader);
    count.addIncoming(builder.before(latch.terminator()).add(count, 1), latch);
    builder.before(preheader.terminator());
    Value bytes = builder.int64(step.constant());
    for (Address.Term term : step.terms()) {
      bytes = builder.add(bytes, builder.multiply(term.widened(builder), term.scale()));
    }
    builder.before(loop.header().instructions().get(loop.header().phis().size()));
    pointer.replaceWith(
        builder.advance(pointer.incoming(preheader), builder.multiply(count, bytes)));
  }
}
