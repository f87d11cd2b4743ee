package dev.gantry.llvm.lower;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.Liveness;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.check.Texts;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Splits a kernel at its barriers. A region is the code from the start, or from one barrier, up to
 * whichever barriers can come next. It is run for the whole group before the next region is, so a
 * loop with a barrier in it ends up outside the loop over work-items.
 *
 * <p>A value that outlives a barrier is recomputed if that is cheap, kept once if the whole group
 * shares it, and otherwise kept in the work-item's slot.
 *
 * <p>A region leaves the number of the next in the first word of the shared values.
 */
final class BarrierRegions {
  /** The number of the region that follows the last. The first region is never returned to. */
  static final int DONE = 0;

  private static final String SUCCESSORS = "gantry.successors";

  private final IrFunction kernel;
  private final Builder builder;
  private final ScratchMemory scratch;
  private final Region whole;

  /** The first block of each region. */
  private final List<Block> starts = new ArrayList<>();

  private final Map<Instruction, CarriedValue> carried = new HashMap<>();
  private final Map<Block, Set<Instruction>> liveAt = new HashMap<>();

  /** Whether each work-item is still running, if some may return while others reach a barrier. */
  private @Nullable CarriedValue running;

  BarrierRegions(Region kernel, Builder builder, ScratchMemory scratch) {
    this.kernel = kernel.function();
    this.whole = kernel;
    this.builder = builder;
    this.scratch = scratch;
  }

  /** Returns a function for each region. */
  List<IrFunction> split() {
    cutAtBarriers();
    scratch.reserveShared(Integer.BYTES);
    Region cut = analyzed();
    Recomputation.run(liveAcrossBarriers(cut), Shapes.acrossGroup(cut), builder);
    kernel.runPasses("dce");

    Shapes shapes = Shapes.acrossGroup(cut);
    for (Instruction value : liveAcrossBarriers(cut)) {
      carried.put(value, CarriedValue.reserve(value.type(), shapes.of(value), scratch, builder));
    }
    if (starts.stream().skip(1).anyMatch(shapes::isMasked)) {
      running =
          CarriedValue.reserveForEach(builder.context().integer(Integer.SIZE), scratch, builder);
    }
    return starts.stream().map(this::extract).toList();
  }

  /** Returns the numbers of the regions that can follow one. */
  static List<Integer> successorsOf(Region region) {
    return Pattern.compile(",")
        .splitAsStream(region.function().setting(SUCCESSORS))
        .filter(number -> !number.isEmpty())
        .map(Integer::valueOf)
        .toList();
  }

  private void cutAtBarriers() {
    List<Block> resumptions = new ArrayList<>();
    for (Instruction barrier : Marker.BARRIER.callsIn(kernel)) {
      // Twice, so that a region starts with a block of its own, which no later cut moves.
      Instruction next = barrier.next();
      builder.splitBefore(barrier);
      resumptions.add(builder.splitBefore(next));
      barrier.erase();
    }
    starts.add(kernel.entry());
    starts.addAll(resumptions);
  }

  private Region analyzed() {
    return new Region(kernel, new ControlFlow(kernel), whole.layout(), whole.largestObject());
  }

  private Set<Instruction> liveAcrossBarriers(Region region) {
    liveAt.putAll(Liveness.atStartOf(starts, region.flow()));
    return starts.stream()
        .flatMap(start -> liveAt(start).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private Set<Instruction> liveAt(Block start) {
    return requireNonNull(liveAt.get(start));
  }

  private IrFunction extract(Block start) {
    IrFunction function =
        builder
            .module()
            .addFunction("gantry.region", builder.context().voidType().function(List.of()));
    function.add(Attribute.NULL_IS_VALID);
    builder.atEnd(function.addBlock("resume"));
    CarriedValue flag = running;
    if (flag != null && start.equals(kernel.entry())) {
      flag.save(builder.int32(0));
    } else if (flag != null) {
      Block gone = function.addBlock("gone");
      Block present = function.addBlock("present");
      builder.branch(builder.compare(Comparison.EQUAL, flag.restore(), 0), gone, present);
      builder.atEnd(gone).returnVoid();
      builder.atEnd(present);
    }
    List<Block> blocks =
        ControlFlow.reversePostorder(
            start,
            block -> block.successors().stream().filter(next -> !starts.contains(next)).toList());
    function.set(
        SUCCESSORS,
        blocks.stream()
            .flatMap(block -> block.successors().stream())
            .filter(starts::contains)
            .map(next -> String.valueOf(starts.indexOf(next)))
            .collect(joining(",")));
    var copier = new BlockCopier(builder, blocks, carried.keySet());
    liveAt(start).forEach(value -> copier.set(value, carrierOf(value).restore()));
    copier.copy(
        next ->
            starts.contains(next)
                ? Optional.of(() -> arrive(next, blocks, copier))
                : Optional.empty(),
        () -> {
          if (flag != null) {
            flag.save(builder.int32(0));
          }
        });
    return function;
  }

  /** Ends a region at the barrier that another starts from. */
  private void arrive(Block next, List<Block> region, BlockCopier copier) {
    liveAt(next).stream()
        .filter(value -> region.contains(value.block()))
        .forEach(value -> carrierOf(value).save(copier.get(value)));
    Value number = builder.int32(starts.indexOf(next));
    Value announced = Marker.SHARED_AFTER.call(builder, builder.context().pointer());
    if (running != null) {
      running.save(builder.int32(1));
      Value others = builder.load(number.type(), announced);
      Structured.when(
          builder,
          builder.and(
              builder.compare(Comparison.NOT_EQUAL, others, DONE),
              builder.compare(Comparison.NOT_EQUAL, others, number)),
          () ->
              Marker.FAIL.call(
                  builder,
                  builder.context().voidType(),
                  new Texts(builder.module())
                      .address("the work-items of a group reached different barriers")));
    }
    builder.store(number, announced);
    builder.returnVoid();
  }

  private CarriedValue carrierOf(Instruction value) {
    return requireNonNull(carried.get(value));
  }
}
