package dev.gantry.llvm.group;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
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
 * make, and the loops around them become one loop. {@link RollCalls} guards the rest.
 */
final class Pairing {
  /** What two calls must have in common. */
  private record Rendezvous(IrFunction function, Value mask) {}

  private final IrFunction kernel;
  private final GroupCalls groupCalls;
  private final Builder builder;
  private final Map<Instruction, Rendezvous> calls = new LinkedHashMap<>();

  Pairing(IrFunction kernel, GroupCalls groupCalls) {
    this.kernel = kernel;
    this.groupCalls = groupCalls;
    builder = groupCalls.builder();
  }

  void run() {
    MaskedCalls.in(kernel)
        .forEach(
            (call, mask) -> calls.put(call, new Rendezvous(call.callee().orElseThrow(), mask)));
    if (nextJoin().isEmpty()) {
      return;
    }
    calls.keySet().forEach(groupCalls::isolate);
    var divergence = new Divergence(kernel, builder);
    calls.keySet().removeIf(call -> !divergence.isPartial(call.block()));
    divergence.demote(divergence.spans());
    for (Optional<Runnable> join = nextJoin(); join.isPresent(); join = nextJoin()) {
      join.get().run();
    }
    kernel.runPasses("mem2reg,simplifycfg");
  }

  /** Returns the next step in joining the earliest two calls of which neither follows the other. */
  private Optional<Runnable> nextJoin() {
    var paths = new Paths(new ControlFlow(kernel));
    List<Instruction> ordered =
        calls.keySet().stream()
            .sorted(Comparator.comparingInt(call -> paths.flow().position(call.block())))
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      Instruction first = ordered.get(i);
      Set<Block> following = paths.following(first.block());
      Optional<Runnable> join =
          ordered.subList(i + 1, ordered.size()).stream()
              .filter(second -> !following.contains(second.block()))
              .filter(second -> Objects.equals(calls.get(first), calls.get(second)))
              .flatMap(second -> join(first, second, paths).stream())
              .findFirst();
      if (join.isPresent()) {
        return join;
      }
    }
    return Optional.empty();
  }

  private Optional<Runnable> join(Instruction first, Instruction second, Paths paths) {
    List<ControlFlow.Loop> aroundFirst = paths.loopsAround(first.block());
    List<ControlFlow.Loop> aroundSecond = paths.loopsAround(second.block());
    if (aroundFirst.equals(aroundSecond)) {
      return Optional.of(() -> merge(first, second));
    }
    if (aroundFirst.size() != aroundSecond.size()) {
      return Optional.empty();
    }
    int outermost =
        (int) aroundFirst.stream().filter(loop -> !aroundSecond.contains(loop)).count() - 1;
    ControlFlow.Loop one = aroundFirst.get(outermost);
    ControlFlow.Loop other = aroundSecond.get(outermost);
    return paths.following(one.header()).contains(other.header())
        ? Optional.empty()
        : Optional.of(() -> fuse(one, other));
  }

  /** Makes one loop of two, in each round of which a lane runs the body that it came for. */
  private void fuse(ControlFlow.Loop first, ControlFlow.Loop second) {
    Block entrance = kernel.addBlock("fused.entrance");
    Block header = kernel.addBlock("fused");
    Block latch = kernel.addBlock("fused.latch");
    builder.atEnd(entrance).jump(header);
    builder.atEnd(latch).jump(header);
    Type flag = builder.context().integer(1);
    Instruction cameFirst = builder.variable(flag);
    for (ControlFlow.Loop loop : List.of(first, second)) {
      Block arm = kernel.addBlock("fused.arm");
      for (Block from : loop.header().predecessors()) {
        from.replaceSuccessor(loop.header(), loop.contains(from) ? latch : arm);
      }
      builder.atEnd(arm).store(flag.constant(loop.equals(first) ? 1 : 0), cameFirst);
      builder.jump(entrance);
    }
    builder.atEnd(header);
    builder.branch(builder.load(cameFirst), first.header(), second.header());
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
