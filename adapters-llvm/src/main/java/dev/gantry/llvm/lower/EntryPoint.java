package dev.gantry.llvm.lower;

import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Gang;
import dev.gantry.llvm.vectorize.Machine;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.Vectorizer;
import dev.gantry.ports.entry.KernelLayout;
import dev.gantry.ports.entry.LaunchBlock;
import dev.gantry.ports.entry.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Builds a kernel's entry point: a loop over groups, which runs each region over the group in
 * gangs.
 */
final class EntryPoint {
  private final Builder builder;
  private final LaunchFacts facts;
  private final Machine machine;
  private final IrFunction function;
  private final Type word;

  EntryPoint(Builder builder, String kernel, LaunchFacts facts, Machine machine, Target target) {
    this.builder = builder;
    this.facts = facts;
    this.machine = machine;
    Context context = builder.context();
    word = context.integer(Long.SIZE);
    function =
        builder
            .module()
            .addFunction(
                KernelLayout.entrySymbol(kernel),
                context
                    .integer(Integer.SIZE)
                    .function(List.of(context.pointer(), context.pointer(), word, word)));
    function.export();
    List.of(Attribute.NO_UNWIND, Attribute.NULL_IS_VALID).forEach(function::add);
    function.set("prefer-vector-width", String.valueOf(machine.lanes() * Integer.SIZE));
    // Spills can outgrow the JVM's guard pages, and must not jump over them.
    if (Set.of("x86_64", "aarch64").contains(target.architecture())) {
      function.set("probe-stack", "inline-asm");
    }
  }

  void build(List<Region> regions, List<Gang> gangs, long sharedBytes, Totals totals) {
    builder.atEnd(function.addBlock("entry"));
    List<Value> parameters = function.parameters();
    var frame = new Frame(builder, facts, parameters.get(0), parameters.get(1), sharedBytes);
    totals.clear(parameters.get(0), parameters.get(1));
    Value first = parameters.get(2);
    List<Instruction> groupId = firstGroupId(first, frame);
    Structured.count(
        builder,
        builder.subtract(parameters.get(3), first),
        1,
        _ -> {
          frame.stopIfAsked();
          frame.enterGroup(groupId.stream().<Value>map(builder::load).toList());
          runGroup(regions, gangs, frame);
          advance(groupId, frame);
        });
    totals.merge(parameters.get(0), parameters.get(1));
    builder.returnValue(builder.int32(Status.DONE));
  }

  private List<Instruction> firstGroupId(Value linear, Frame frame) {
    List<Instruction> id = new ArrayList<>();
    Value rest = linear;
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      Value count = frame.field(LaunchBlock.PerAxis.GROUP_COUNT, axis);
      id.add(builder.variable(word));
      builder.store(builder.binary(Opcode.UREM, rest, count), id.getLast());
      rest = builder.binary(Opcode.UDIV, rest, count);
    }
    return id;
  }

  private void advance(List<Instruction> groupId, Frame frame) {
    Value carry = builder.int64(1);
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      Value next = builder.add(builder.load(groupId.get(axis)), carry);
      Value wraps =
          builder.compare(
              Comparison.EQUAL, next, frame.field(LaunchBlock.PerAxis.GROUP_COUNT, axis));
      builder.store(builder.select(wraps, word.zero(), next), groupId.get(axis));
      carry = builder.resize(wraps, Long.SIZE, false);
    }
  }

  private void runGroup(List<Region> regions, List<Gang> gangs, Frame frame) {
    if (regions.size() == 1) {
      runRegion(regions.getFirst(), gangs.getFirst(), frame);
      return;
    }
    Block done = builder.newBlock("group.done");
    List<Block> starts =
        IntStream.range(0, regions.size()).mapToObj(i -> builder.newBlock("region" + i)).toList();
    builder.jump(starts.getFirst());
    for (int i = 0; i < regions.size(); i++) {
      builder.atEnd(starts.get(i));
      frame.beginRegion();
      runRegion(regions.get(i), gangs.get(i), frame);
      List<Integer> successors = BarrierRegions.successorsOf(regions.get(i));
      if (!successors.isEmpty() && Collections.min(successors) <= i) {
        frame.stopIfAsked();
      }
      Value next = frame.nextRegion();
      for (int candidate : successors) {
        Block otherwise = builder.newBlock("");
        builder.branch(
            builder.compare(Comparison.EQUAL, next, candidate), starts.get(candidate), otherwise);
        builder.atEnd(otherwise);
      }
      builder.jump(done);
    }
    builder.atEnd(done);
  }

  private void runRegion(Region region, Gang gang, Frame frame) {
    int outerAxis = Size.DIMENSIONS - gang.laneAxis() - gang.rowAxis();
    Map<Integer, Value> localId = new TreeMap<>();
    along(
        outerAxis,
        gang,
        frame,
        localId,
        () ->
            along(
                gang.rowAxis(),
                gang,
                frame,
                localId,
                () ->
                    along(
                        gang.laneAxis(),
                        gang,
                        frame,
                        localId,
                        () -> {
                          List<Value> position = List.copyOf(localId.values());
                          IntFunction<Value> remaining =
                              axis ->
                                  isFilled(axis, gang)
                                      ? builder.int32(gang.step(axis))
                                      : builder.subtract(frame.localSize(axis), position.get(axis));
                          boolean filled =
                              isFilled(gang.laneAxis(), gang) && isFilled(gang.rowAxis(), gang);
                          Vectorizer.emit(
                              region,
                              gang,
                              machine,
                              builder,
                              frame.around(gang, position),
                              filled
                                  ? null
                                  : new Vectorizer.Remaining(
                                      remaining.apply(gang.laneAxis()),
                                      remaining.apply(gang.rowAxis())));
                        })));
  }

  private boolean isFilled(int axis, Gang gang) {
    return facts.axis(axis).multiple() % gang.step(axis) == 0;
  }

  private void along(int axis, Gang gang, Frame frame, Map<Integer, Value> localId, Runnable body) {
    Consumer<Value> atId =
        id -> {
          localId.put(axis, builder.resize(id, Integer.SIZE, false));
          body.run();
        };
    if (facts.axis(axis).limit() <= gang.step(axis)) {
      atId.accept(builder.int32(0));
    } else {
      Structured.count(
          builder, builder.resize(frame.localSize(axis), Long.SIZE, false), gang.step(axis), atId);
    }
  }
}
