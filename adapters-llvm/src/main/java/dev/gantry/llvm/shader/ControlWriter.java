package dev.gantry.llvm.shader;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes a kernel's blocks as its {@link Nesting} arranges them, with their phis. */
final class ControlWriter {
  private final Code code;
  private final Values values;
  private final Failures failures;
  private final Consumer<Instruction> instructions;
  private final ControlFlow flow;
  private final Nesting nesting;
  private final Map<Block, Scalar> flags = new HashMap<>();

  /** Each phi's next value, which its block takes over when it starts. */
  private final Map<Instruction, List<Scalar>> incoming = new HashMap<>();

  ControlWriter(
      Code code,
      IrFunction kernel,
      Values values,
      Failures failures,
      Consumer<Instruction> instructions) {
    this.code = code;
    this.values = values;
    this.failures = failures;
    this.instructions = instructions;
    flow = new ControlFlow(kernel);
    nesting = new Nesting(flow);
  }

  void write() {
    write(flow.blocks().getFirst());
  }

  private void write(Block block) {
    Runnable content =
        () -> withFollowers(new Nesting.Anchor(block, false), () -> writeContent(block));
    if (!nesting.isHeader(block)) {
      content.run();
      return;
    }
    withFollowers(
        new Nesting.Anchor(block, true),
        () -> {
          code.loop(
              () -> {
                content.run();
                failures.leaveLoopIfFailed(resultsOf(flow.loopOf(block).orElseThrow()));
              });
          nesting.outerExits(block).forEach(exit -> code.line("if (" + flagOf(exit) + ") break;"));
        });
  }

  private void withFollowers(Nesting.Anchor anchor, Runnable first) {
    List<Block> followers = nesting.followers(anchor);
    followers.stream()
        .filter(nesting::isFlagged)
        .forEach(follower -> code.assign(flagOf(follower), false));
    first.run();
    for (Block follower : followers) {
      if (nesting.isFlagged(follower)) {
        code.when(flagOf(follower), () -> write(follower));
      } else {
        write(follower);
      }
    }
  }

  private void writeContent(Block block) {
    for (Instruction instruction : block.instructions()) {
      code.at(instruction.location());
      if (instruction.opcode() == Opcode.PHI) {
        values.define(
            instruction,
            incomingOf(instruction).stream()
                .map(next -> code.let(next.form(), next.text()))
                .toList());
      } else if (!instruction.isTerminator()) {
        instructions.accept(instruction);
      }
    }
    List<Block> targets = flow.successors(block);
    if (targets.size() == 2) {
      code.either(
          values.scalar(block.terminator().operand(0)),
          () -> jump(block, targets.getFirst()),
          () -> jump(block, targets.getLast()));
    } else {
      targets.forEach(target -> jump(block, target));
    }
  }

  private void jump(Block from, Block to) {
    for (Instruction phi : to.phis()) {
      Iterator<Scalar> value = values.of(phi.incoming(from)).iterator();
      incomingOf(phi).forEach(next -> code.assign(next, value.next()));
    }
    if (flow.position(to) <= flow.position(from)) {
      return;
    }
    if (nesting.isInline(to)) {
      write(to);
    } else if (nesting.isFlagged(to)) {
      code.assign(flagOf(to), true);
    }
    if (nesting.leavesLoop(from, to)) {
      code.line("break;");
    }
  }

  /** Every value that is used after a loop passes through a phi at one of its exits. */
  private List<Scalar> resultsOf(ControlFlow.Loop loop) {
    return nesting.targetsOutside(loop).stream()
        .flatMap(exit -> exit.phis().stream())
        .flatMap(phi -> incomingOf(phi).stream())
        .toList();
  }

  private List<Scalar> incomingOf(Instruction phi) {
    return incoming.computeIfAbsent(
        phi, _ -> Form.allOf(phi.type()).stream().map(code::variable).toList());
  }

  private Scalar flagOf(Block block) {
    return flags.computeIfAbsent(block, _ -> code.variable(Form.BOOL));
  }
}
