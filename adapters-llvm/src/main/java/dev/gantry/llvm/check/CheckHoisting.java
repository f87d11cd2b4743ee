package dev.gantry.llvm.check;

import static java.util.Objects.requireNonNull;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves checks out of counted loops. When every iteration makes an access, and its address moves by
 * a fixed step, checking the first and the last covers them all.
 *
 * <p>If one of the two fails, the loop would have failed too, so it fails early and no second
 * version of the loop is needed. The access and the exit test are rewritten in terms of the
 * iteration number, which makes them agree with the check even where the program's own arithmetic
 * would wrap.
 *
 * <p>It requires every object to be smaller than 2 GiB.
 */
public final class CheckHoisting {
  /**
   * A step or a trip count this large leaves any object. Limiting both keeps their product exact.
   */
  private static final long FAR = 1L << 31;

  /** An integer that is {@code first + iteration * step}. */
  private record Progression(Value first, Value step) {}

  private final CountedLoop counted;
  private final Builder builder;
  private @Nullable Value iteration;
  private @Nullable Value lastIteration;

  private CheckHoisting(CountedLoop counted, Builder builder) {
    this.counted = counted;
    this.builder = builder;
  }

  /** Takes a function whose loops are in LLVM's simplified form. */
  public static void run(IrFunction kernel, Builder builder) {
    var flow = new ControlFlow(kernel);
    for (ControlFlow.Loop loop : flow.loops().reversed()) {
      List<Block> blocks = flow.blocksOf(loop);
      if (blocks.stream()
          .flatMap(block -> block.instructions().stream())
          .noneMatch(Marker.BARRIER::marks)) {
        CountedLoop.of(loop, flow)
            .ifPresent(
                counted ->
                    new CheckHoisting(counted, builder)
                        .hoistFrom(
                            blocks.stream()
                                .filter(block -> flow.dominates(block, counted.latch()))
                                .toList()));
      }
    }
    kernel.runPasses("adce");
  }

  private void hoistFrom(List<Block> alwaysRun) {
    for (Block block : alwaysRun) {
      for (Instruction call : block.instructions()) {
        if (Marker.CHECK.marks(call) && hoist(call)) {
          call.erase();
        }
      }
    }
  }

  private boolean hoist(Instruction call) {
    Check check = Check.of(call);
    if (call.inputs().stream().skip(1).anyMatch(counted.loop()::defines)) {
      return false;
    }
    builder.before(counted.preheader().terminator());
    if (!counted.loop().defines(check.address())) {
      check.insert(builder);
      return true;
    }
    Address address = Address.of(check.address(), builder.module().layout());
    if (counted.loop().defines(address.root())
        || Marker.ORIGIN.marks(address.root())
        || !check.step().isNull()) {
      return false;
    }
    List<Address.Term> firstTerms = new ArrayList<>();
    Value step = builder.int64(0);
    for (Address.Term term : address.terms()) {
      Progression index = progression(term.index());
      boolean mayWrap =
          counted.loop().defines(term.index())
              && term.bits() != Long.SIZE
              && (term.bits() != Integer.SIZE || !term.direct());
      if (index == null || mayWrap) {
        return false;
      }
      firstTerms.add(new Address.Term(index.first(), term.scale(), term.unsigned(), term.direct()));
      step =
          builder.add(
              step, builder.multiply(builder.resize(index.step(), Long.SIZE, true), term.scale()));
    }
    Value first =
        builder.toAddressSpaceOf(
            check.address().type(),
            new Address(address.root(), firstTerms, address.constant())
                .build(builder, address.root()));
    Value reach =
        builder.multiply(
            clamped(step), builder.intrinsic("llvm.umin", lastIteration(), builder.int64(FAR)));
    check.at(first, builder.int64(0)).insert(builder);
    check.at(builder.advance(first, reach), step).insert(builder);

    var moving = (Instruction) check.address();
    moving.replaceUsesWith(
        builder.after(moving).advance(first, builder.multiply(iteration(), step)));
    return true;
  }

  private Value clamped(Value step) {
    return builder.intrinsic(
        "llvm.smax", builder.intrinsic("llvm.smin", step, builder.int64(FAR)), builder.int64(-FAR));
  }

  /**
   * Builds the progression that a value follows, before the loop, or returns null if it has none.
   */
  private @Nullable Progression progression(Value value) {
    if (!(value instanceof Instruction computed) || !counted.loop().defines(value)) {
      return new Progression(value, value.type().zero());
    }
    if (computed.opcode() == Opcode.PHI) {
      return CountedLoop.stepOf(computed, counted.loop(), counted.latch())
          .map(step -> new Progression(computed.incoming(counted.preheader()), step))
          .orElse(null);
    }
    Opcode opcode = computed.isAddition() ? Opcode.ADD : computed.opcode();
    if (!Set.of(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.SHL).contains(opcode)) {
      return null;
    }
    Progression left = progression(computed.operand(0));
    Progression right = progression(computed.operand(1));
    if (left == null || right == null) {
      return null;
    }
    Value first = builder.binary(opcode, left.first(), right.first());
    if (opcode == Opcode.ADD || opcode == Opcode.SUB) {
      return new Progression(first, builder.binary(opcode, left.step(), right.step()));
    }
    if (right.step().isNull()) {
      return new Progression(first, builder.binary(opcode, left.step(), right.first()));
    }
    return left.step().isNull() && opcode == Opcode.MUL
        ? new Progression(first, builder.multiply(left.first(), right.step()))
        : null;
  }

  /** Returns the number of the last iteration, and makes the loop end on it. */
  private Value lastIteration() {
    if (lastIteration == null) {
      Value last = stepsToBound(requireNonNull(progression(counted.tested())).first());
      lastIteration = builder.resize(last, Long.SIZE, false);
      Value number = iteration();
      Instruction branch = counted.latch().terminator();
      boolean continuesIfTrue =
          counted.latch().successors().getFirst().equals(counted.loop().header());
      builder.before(branch);
      branch.setOperand(
          0,
          builder.compare(
              continuesIfTrue ? Comparison.NOT_EQUAL : Comparison.EQUAL,
              builder.resize(number, last.type().bits(), false),
              last));
      builder.before(counted.preheader().terminator());
    }
    return lastIteration;
  }

  private Value stepsToBound(Value first) {
    Value distance =
        counted.step() > 0
            ? builder.subtract(counted.bound(), first)
            : builder.subtract(first, counted.bound());
    if (counted.continues() == Comparison.NOT_EQUAL) {
      return distance;
    }
    boolean inclusive =
        counted.continues() == Comparison.AT_MOST || counted.continues() == Comparison.AT_LEAST;
    Value steps =
        builder.add(
            builder.binary(
                Opcode.UDIV, builder.add(distance, inclusive ? 0 : -1), Math.abs(counted.step())),
            1);
    return builder.select(
        builder.compare(counted.continues(), first, counted.bound()), steps, steps.type().zero());
  }

  private Value iteration() {
    if (iteration == null) {
      Builder inLoop = builder.module().builder();
      Instruction number = inLoop.atStart(counted.loop().header()).phi(builder.int64(0).type());
      number.addIncoming(builder.int64(0), counted.preheader());
      number.addIncoming(
          inLoop.before(counted.latch().terminator()).add(number, 1), counted.latch());
      iteration = number;
    }
    return iteration;
  }
}
