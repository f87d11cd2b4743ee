package dev.gantry.llvm.gpu;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Unrolls the innermost loops that read global memory, so that several loads are under way at once.
 * LLVM's own limit for NVPTX leaves most of them rolled.
 */
final class LoadingLoops {
  private static final int GLOBAL_SPACE = 1;
  private static final int SHORT_BODY = 20;
  private static final int LONG_BODY = 100;

  private final IrFunction function;

  /** The headers of the loops whose unrolling is decided. */
  private final Set<Block> settled = new HashSet<>();

  private LoadingLoops(IrFunction function) {
    this.function = function;
  }

  /** Takes a function whose loops are rotated, and unrolled if their trips are few and known. */
  static void unroll(IrFunction function) {
    var loops = new LoadingLoops(function);
    var flow = new ControlFlow(function);
    flow.loops().stream()
        .filter(
            loop ->
                flow.blocksOf(loop).stream()
                    .anyMatch(block -> block.terminator().hasUnrollingRequest()))
        .forEach(loop -> loops.settled.add(loop.header()));
    // The second round also takes the loop that the first leaves for its last trips.
    if (loops.request(SHORT_BODY, 16)) {
      function.runPasses("loop-unroll<runtime>");
    }
    loops.request(LONG_BODY, 4);
  }

  private boolean request(int maxBody, int count) {
    int before = settled.size();
    var flow = new ControlFlow(function);
    for (ControlFlow.Loop loop : flow.loops()) {
      List<Block> blocks = flow.blocksOf(loop);
      List<Instruction> body =
          blocks.stream().flatMap(block -> block.instructions().stream()).toList();
      List<Block> exits = flow.exitsOf(loop);
      if (exits.size() == 1
          && exits.getFirst().successors().contains(loop.header())
          && blocks.stream().allMatch(block -> flow.loopOf(block).equals(Optional.of(loop)))
          && body.size() <= maxBody
          && body.stream().anyMatch(LoadingLoops::readsGlobalMemory)
          && body.stream().noneMatch(LoadingLoops::waitsOrCalls)
          && settled.add(loop.header())) {
        exits.getFirst().terminator().requestUnrolling(count);
      }
    }
    return settled.size() > before;
  }

  private static boolean readsGlobalMemory(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD
        && instruction.isPlainAccess()
        && instruction.address().type().addressSpace() == GLOBAL_SPACE;
  }

  private static boolean waitsOrCalls(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && instruction
            .callee()
            .map(callee -> !callee.isIntrinsic() || callee.has(Attribute.CONVERGENT))
            .orElse(true);
  }
}
