package dev.gantry.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Copies some blocks of one function to the builder's position in another. The values that can come
 * from outside those blocks go through stack variables.
 */
final class BlockCopier {
  private final Builder builder;
  private final List<Block> blocks;
  private final Set<Instruction> inVariables;
  private final Map<Value, Instruction> variables = new HashMap<>();
  private final Map<Value, Value> values = new HashMap<>();
  private final Map<Block, Block> copies = new HashMap<>();

  /** Takes the blocks in an order where each comes after those that dominate it. */
  BlockCopier(Builder builder, List<Block> blocks, Set<Instruction> inVariables) {
    this.builder = builder;
    this.blocks = blocks;
    this.inVariables = inVariables;
    blocks.forEach(block -> copies.put(block, builder.newBlock(block.name())));
  }

  /** Gives a value of the original its counterpart, from the builder's position on. */
  void set(Instruction original, Value copy) {
    if (inVariables.contains(original)) {
      builder.store(copy, variableOf(original));
    } else {
      values.put(original, copy);
    }
  }

  Value get(Value original) {
    return original instanceof Instruction instruction && inVariables.contains(instruction)
        ? builder.load(variableOf(original))
        : values.getOrDefault(original, original);
  }

  /**
   * Copies the blocks, and jumps to the first.
   *
   * @param instead gives the code that replaces a jump to a block, if that edge is not to be copied
   * @param beforeReturn adds code before each return
   */
  void copy(Function<Block, Optional<Runnable>> instead, Runnable beforeReturn) {
    builder.jump(copyOf(blocks.getFirst()));
    Map<Instruction, Instruction> phis = new LinkedHashMap<>();
    for (Block block : blocks) {
      builder.atEnd(copyOf(block));
      block.phis().forEach(phi -> phis.put(phi, builder.phi(phi.type())));
      for (Instruction original : block.instructions()) {
        if (original.isTerminator()) {
          end(block, instead, beforeReturn);
        } else {
          set(
              original,
              phis.containsKey(original)
                  ? phis.get(original)
                  : builder.copy(original, original.inputs().stream().map(this::get).toList()));
        }
      }
    }
    phis.forEach(
        (original, copy) ->
            original.incomingBlocks().stream()
                .filter(copies::containsKey)
                .forEach(
                    from -> {
                      builder.before(copyOf(from).terminator());
                      copy.addIncoming(get(original.incoming(from)), copyOf(from));
                    }));
  }

  private void end(
      Block block, Function<Block, Optional<Runnable>> instead, Runnable beforeReturn) {
    List<Block> targets = block.successors();
    if (targets.isEmpty()) {
      beforeReturn.run();
      builder.returnVoid();
    } else if (targets.size() == 1) {
      instead
          .apply(targets.getFirst())
          .orElse(() -> builder.jump(copyOf(targets.getFirst())))
          .run();
    } else {
      builder.branch(
          get(block.terminator().operand(0)),
          copyOf(targets.getFirst()),
          copyOf(targets.getLast()));
    }
  }

  private Instruction variableOf(Value original) {
    return variables.computeIfAbsent(original, _ -> builder.variable(original.type()));
  }

  private Block copyOf(Block block) {
    return requireNonNull(copies.get(block));
  }
}
