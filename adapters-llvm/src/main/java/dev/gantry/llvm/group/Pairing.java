package dev.gantry.llvm.group;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lets the lanes of a warp meet in the two arms of a branch. In CUDA, calls of one function with
 * one mask wait for each other wherever they are, so here they become a single call that both arms
 * make.
 */
final class Pairing {
  /** What two calls must have in common. */
  private record Rendezvous(IrFunction function, Value mask) {}

  private final IrFunction kernel;
  private final Builder builder;
  private final Map<Instruction, Rendezvous> calls = new LinkedHashMap<>();

  Pairing(IrFunction kernel, Builder builder) {
    this.kernel = kernel;
    this.builder = builder;
  }

  /**
   * Whether a function must still be a call when this runs. Those with parameters take a mask
   * first.
   */
  static boolean isWarpFunction(IrFunction function) {
    return function.name().contains("gantry_emulated_");
  }

  void run() {
    for (Instruction call : kernel.instructions(Opcode.CALL)) {
      call.callee()
          .filter(function -> isWarpFunction(function) && !function.parameters().isEmpty())
          .ifPresent(function -> calls.put(call, new Rendezvous(function, call.operand(0))));
    }
    if (firstPair().isEmpty()) {
      return;
    }
    for (Instruction call : calls.keySet()) {
      builder.splitBefore(call);
      builder.splitBefore(call.next());
    }
    var divergence = new Divergence(kernel, builder);
    calls.keySet().removeIf(call -> !divergence.isPartial(call.block()));
    divergence.demote(divergence.spans());
    for (List<Instruction> pair = firstPair(); !pair.isEmpty(); pair = firstPair()) {
      merge(pair.getFirst(), pair.getLast());
    }
    kernel.runPasses("mem2reg,simplifycfg");
  }

  /** Returns the earliest two calls, if any, of which neither follows the other in one round. */
  private List<Instruction> firstPair() {
    var flow = new ControlFlow(kernel);
    List<Instruction> ordered =
        calls.keySet().stream()
            .sorted(Comparator.comparingInt(call -> flow.position(call.block())))
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      Instruction first = ordered.get(i);
      Set<Block> following =
          Set.copyOf(
              ControlFlow.reversePostorder(
                  first.block(),
                  block ->
                      flow.successors(block).stream()
                          .filter(next -> flow.position(next) > flow.position(block))
                          .toList()));
      for (Instruction second : ordered.subList(i + 1, ordered.size())) {
        if (!following.contains(second.block())
            && Objects.equals(calls.get(first), calls.get(second))
            && flow.loopOf(first.block()).equals(flow.loopOf(second.block()))) {
          return List.of(first, second);
        }
      }
    }
    return List.of();
  }

  private void merge(Instruction first, Instruction second) {
    Rendezvous rendezvous = requireNonNull(calls.get(first));
    List<Block> arms = List.of(builder.splitBefore(first), builder.splitBefore(second));
    Block shared = builder.newBlock("paired");
    arms.getFirst().replaceSuccessor(first.block(), shared);
    arms.getLast().replaceSuccessor(second.block(), shared);

    // Later merges add edges, so what outlives this block passes through memory too.
    Type flag = builder.context().integer(1);
    Instruction cameFirst = builder.variable(flag);
    List<Instruction> arguments =
        first.inputs().stream().map(input -> builder.variable(input.type())).toList();
    Optional<Instruction> result =
        Optional.of(first.type()).filter(type -> !type.isVoid()).map(builder::variable);
    builder.atEnd(shared);
    Instruction merged =
        builder.call(rendezvous.function(), arguments.stream().<Value>map(builder::load).toList());
    result.ifPresent(variable -> builder.store(merged, variable));
    builder.branch(builder.load(cameFirst), first.block(), second.block());

    for (Instruction call : List.of(first, second)) {
      builder.before(arms.get(call.equals(first) ? 0 : 1).terminator());
      builder.store(flag.constant(call.equals(first) ? 1 : 0), cameFirst);
      IntStream.range(0, arguments.size())
          .forEach(i -> builder.store(call.operand(i), arguments.get(i)));
      result.ifPresent(variable -> call.replaceUsesWith(builder.before(call).load(variable)));
      calls.remove(call);
    }
    first.erase();
    second.erase();
    calls.put(merged, rendezvous);
  }
}
