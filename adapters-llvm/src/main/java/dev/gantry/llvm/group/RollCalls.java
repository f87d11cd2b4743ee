package dev.gantry.llvm.group;

import static java.util.stream.Collectors.toSet;

import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fails a launch in which lanes that should have met did not. A call goes ahead without the lanes
 * of its mask that are elsewhere, which is right if they are on their way out. So it notes them,
 * and one of them that comes to a call with those who went ahead is late.
 *
 * <p>The failure waits for the kernel's end, since a trap on the way would make all that follows
 * divergent.
 */
final class RollCalls {
  private static final String REASON =
      "the lanes in a warp function's mask did not reach the same call in the same round of a loop";

  private final IrFunction kernel;
  private final GroupCalls calls;
  private final Builder builder;

  RollCalls(IrFunction kernel, GroupCalls calls) {
    this.kernel = kernel;
    this.calls = calls;
    builder = calls.builder();
  }

  void run() {
    if (MaskedCalls.in(kernel).isEmpty()) {
      return;
    }
    List<Instruction> barriers =
        kernel.instructions(Opcode.CALL).stream()
            .filter(call -> GroupCalls.is(call, Primitive.BARRIER.symbol()))
            .toList();
    barriers.forEach(calls::isolate);
    var divergence = new Divergence(kernel, builder);
    var latecomers =
        new Latecomers(
            divergence.flow(), barriers.stream().map(Instruction::block).collect(toSet()));
    List<Instruction> meetings = meetings();
    List<Instruction> missed = new ArrayList<>();
    Set<Instruction> late = new LinkedHashSet<>();
    for (Instruction meeting : meetings) {
      if (divergence.isPartial(meeting.block())) {
        Set<Block> blocks = latecomers.after(meeting.block());
        List<Instruction> later =
            meetings.stream().filter(other -> blocks.contains(other.block())).toList();
        if (!later.isEmpty()) {
          missed.add(meeting);
          late.addAll(later);
        }
      }
    }
    if (missed.isEmpty()) {
      return;
    }
    calls.atStartOf(kernel, "_Z21gantry_clear_absencesv");
    barriers.forEach(barrier -> calls.before(barrier.next(), "_Z13gantry_excusev"));
    checkIn(List.copyOf(late), divergence.flow().blocks().getLast());
    missed.forEach(call -> calls.before(call, "_Z16gantry_call_rollj", call.operand(0)));
  }

  /**
   * The same lanes are at all calls of a block, so the first with each mask stands for the rest.
   */
  private List<Instruction> meetings() {
    Map<List<Object>, Instruction> first = new LinkedHashMap<>();
    MaskedCalls.in(kernel)
        .forEach((call, mask) -> first.putIfAbsent(List.of(call.block(), mask), call));
    return List.copyOf(first.values());
  }

  private void checkIn(List<Instruction> meetings, Block exit) {
    exit.terminator().erase();
    builder.atEnd(exit);
    Value failed = calls.call("_Z16gantry_late_callv", builder.context().integer(Integer.SIZE));
    for (int i = 0; i < meetings.size(); i++) {
      Instruction call = meetings.get(i);
      Value number = builder.int32(i + 1);
      Block end = builder.block();
      calls.before(call, "_Z15gantry_check_injj", call.operand(0), number);
      // The builder keeps the call's line for the trap.
      builder.atEnd(end);
      Structured.when(
          builder,
          builder.compare(Comparison.EQUAL, failed, number),
          () -> PortableIr.trap(builder, REASON));
    }
    builder.returnVoid();
  }
}
