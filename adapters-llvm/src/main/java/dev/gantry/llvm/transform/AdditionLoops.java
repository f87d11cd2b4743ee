package dev.gantry.llvm.transform;

import dev.gantry.llvm.ir.AtomicOperation;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces the loop by which OpenCL C adds to a float atomically, retrying a compare-exchange, with
 * the one operation that it stands for. Lanes can take turns at that, and cannot at the loop.
 */
public final class AdditionLoops {
  private AdditionLoops() {}

  public static void run(IrFunction function, Builder builder) {
    boolean changed = false;
    for (Instruction exchange : function.instructions(Opcode.COMPARE_EXCHANGE)) {
      Block loop = exchange.block();
      Optional<Value> addend = addendOf(exchange).filter(value -> !isIn(loop, value));
      if (addend.isPresent() && !isIn(loop, exchange.address()) && onlyRetries(loop, exchange)) {
        replace(exchange, addend.get(), builder);
        changed = true;
      }
    }
    if (changed) {
      function.runPasses("instsimplify,early-cse,simplifycfg,adce");
    }
  }

  /** The loop goes round no more, and what it saw in memory is what the addition found there. */
  private static void replace(Instruction exchange, Value addend, Builder builder) {
    Block loop = exchange.block();
    Value expected = asWritten(exchange.operand(1));
    var update =
        (Instruction)
            builder
                .before(firstAfterPhis(loop))
                .atomicUpdate(AtomicOperation.FADD, exchange.address(), addend);
    SourceLines.set(update, SourceLines.of(exchange));
    Value found = builder.cast(Opcode.BITCAST, update, exchange.operand(1).type());
    Value guess = builder.cast(Opcode.BITCAST, update, expected.type());
    Value success = builder.context().integer(1).constant(1);
    exchange.replaceWith(builder.compose(exchange.type(), member -> member == 0 ? found : success));
    ((Instruction) expected).replaceWith(guess);
  }

  private static Instruction firstAfterPhis(Block block) {
    return block.instructions().get(block.phis().size());
  }

  private static Optional<Value> addendOf(Instruction exchange) {
    Value sum = asWritten(exchange.operand(2));
    Value expected = asWritten(exchange.operand(1));
    if (sum.opcode() != Opcode.FADD
        || !sum.type().isFloating()
        || !isIn(exchange.block(), expected)) {
      return Optional.empty();
    }
    int side = sum.operands().stream().map(AdditionLoops::asWritten).toList().indexOf(expected);
    return side < 0 ? Optional.empty() : Optional.of(sum.operand(1 - side));
  }

  /** Whether the block does nothing else, and repeats exactly when the exchange fails. */
  private static boolean onlyRetries(Block loop, Instruction exchange) {
    Value expected = asWritten(exchange.operand(1));
    boolean guessesMemory =
        expected instanceof Instruction guess
            && (guess.opcode() == Opcode.LOAD
                ? guess.address().equals(exchange.address())
                : guess.opcode() == Opcode.PHI
                    && isPart(asWritten(guess.incoming(loop)), exchange, 0));
    List<Block> targets = loop.successors();
    return loop.terminator().isConditionalBranch()
        && Collections.frequency(targets, loop) == 1
        && guessesMemory
        && tellsSuccess(loop.terminator().operand(0), exchange, targets.getLast().equals(loop))
        && loop.instructions().stream()
            .allMatch(
                step ->
                    step.equals(exchange)
                        || step.equals(expected)
                        || step.isTerminator()
                        || Set.of(Opcode.BITCAST, Opcode.FADD, Opcode.ICMP, Opcode.EXTRACT_VALUE)
                            .contains(step.opcode()));
  }

  private static boolean tellsSuccess(Value condition, Instruction exchange, boolean whenTrue) {
    if (condition instanceof Instruction test && test.opcode() == Opcode.ICMP) {
      return test.comparison() == (whenTrue ? Comparison.EQUAL : Comparison.NOT_EQUAL)
          && test.operands().contains(exchange.operand(1))
          && test.operands().stream().anyMatch(operand -> isPart(operand, exchange, 0));
    }
    return whenTrue && isPart(condition, exchange, 1);
  }

  private static boolean isPart(Value value, Instruction exchange, int member) {
    return value instanceof Instruction part
        && part.opcode() == Opcode.EXTRACT_VALUE
        && part.operand(0).equals(exchange)
        && part.memberPath().equals(List.of(member));
  }

  private static Value asWritten(Value value) {
    return value.opcode() == Opcode.BITCAST ? asWritten(value.operand(0)) : value;
  }

  private static boolean isIn(Block block, Value value) {
    return value instanceof Instruction instruction && instruction.block().equals(block);
  }
}
