package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import java.util.List;

/**
 * Unrolls the loops in which each work-item walks along its own row of a matrix. Each step of such
 * a loop is a gather; four steps merge into one short vector for each lane, which is transposed.
 */
public final class RowWalks {
  private static final int STEPS = 4;
  private static final int MAX_INSTRUCTIONS = 120;

  private RowWalks() {}

  /** Returns whether it found any. */
  public static boolean unroll(Region region) {
    Shapes shapes = Shapes.within(new Gang(0, 2, 1, 1), region);
    boolean found = false;
    for (ControlFlow.Loop loop : region.flow().loops()) {
      List<Block> blocks = region.flow().blocksOf(loop);
      List<Instruction> body = blocks.getFirst().instructions();
      if (blocks.size() == 1
          && body.size() <= MAX_INSTRUCTIONS
          && !shapes.diverges(loop.header())
          && body.stream().noneMatch(Effects::ordersMemory)
          && body.stream().anyMatch(access -> walksOwnRow(access, loop, shapes, region.layout()))) {
        loop.header().terminator().requestUnrolling(STEPS);
        found = true;
      }
    }
    if (found) {
      region.function().runPasses("loop-unroll<O1;no-partial;no-peeling>,instsimplify,simplifycfg");
    }
    return found;
  }

  private static boolean walksOwnRow(
      Instruction access, ControlFlow.Loop loop, Shapes shapes, DataLayout layout) {
    if (!access.isPlainAccess()
        || access.accessType().isVector()
        || shapes.of(access.address()).isUniform()
        || shapes.isDense(access)) {
      return false;
    }
    Address address = Address.of(access.address(), layout);
    List<Address.Term> moving =
        address.terms().stream().filter(term -> loop.defines(term.index())).toList();
    return !loop.defines(address.root())
        && moving.size() == 1
        && CountedLoop.stepOf(moving.getFirst().index(), loop, loop.header())
            .filter(
                step ->
                    step.asLong().orElse(0) * moving.getFirst().scale()
                        == layout.accessSize(access.accessType()))
            .isPresent();
  }
}
