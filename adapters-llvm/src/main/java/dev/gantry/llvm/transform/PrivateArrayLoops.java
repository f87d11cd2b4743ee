package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.CountedLoop;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks for short loops to be unrolled where that makes every index into a small private array a
 * constant. The array then lives in registers, as it would on a GPU, and needs no checks.
 */
public final class PrivateArrayLoops {
  private static final long MAX_ARRAY_BYTES = 256;
  private static final long MAX_UNROLLED_INSTRUCTIONS = 1500;

  private final ControlFlow flow;
  private final Map<ControlFlow.Loop, Long> trips = new HashMap<>();

  private PrivateArrayLoops(IrFunction function) {
    flow = new ControlFlow(function);
    for (ControlFlow.Loop loop : flow.loops()) {
      CountedLoop.of(loop, flow)
          .flatMap(CountedLoop::roughTrips)
          .ifPresent(count -> trips.put(loop, count));
    }
  }

  /** Takes a function whose loops are rotated. */
  public static void requestUnrolling(IrFunction function, DataLayout layout) {
    List<Instruction> arrays =
        function.instructions(Opcode.ALLOCA).stream()
            .filter(array -> layout.size(array.allocatedType()) <= MAX_ARRAY_BYTES)
            .toList();
    if (arrays.isEmpty()) {
      return;
    }
    var loops = new PrivateArrayLoops(function);
    Map<Value, List<Address>> accesses =
        function.instructions().stream()
            .filter(access -> access.opcode().accessesMemory())
            .map(access -> Address.of(access.address(), layout))
            .collect(Collectors.groupingBy(Address::root));
    Set<ControlFlow.Loop> chosen = new HashSet<>();
    for (Instruction array : arrays) {
      Set<ControlFlow.Loop> needed = new HashSet<>(chosen);
      Set<Value> seen = new HashSet<>();
      if (accesses.getOrDefault(array, List.of()).stream()
              .flatMap(address -> address.terms().stream())
              .allMatch(term -> loops.becomesConstant(term.index(), needed, seen))
          && loops.sizeAfterUnrolling(needed) <= MAX_UNROLLED_INSTRUCTIONS) {
        chosen.addAll(needed);
      }
    }
    chosen.forEach(loop -> loops.flow.blocksOf(loop).getLast().terminator().requestFullUnrolling());
  }

  /** Adds the loops that must be unrolled for that. */
  private boolean becomesConstant(Value index, Set<ControlFlow.Loop> needed, Set<Value> seen) {
    if (!(index instanceof Instruction instruction)) {
      return index.isConstant();
    }
    if (!seen.add(instruction)) {
      return true;
    }
    if (instruction.opcode() == Opcode.PHI) {
      Optional<ControlFlow.Loop> loop =
          flow.loopOf(instruction.block())
              .filter(
                  found -> found.header().equals(instruction.block()) && trips.containsKey(found));
      if (loop.isEmpty()) {
        return false;
      }
      needed.add(loop.get());
    } else if (instruction.opcode().accessesMemory() || instruction.opcode() == Opcode.CALL) {
      return false;
    }
    return instruction.inputs().stream().allMatch(input -> becomesConstant(input, needed, seen));
  }

  private double sizeAfterUnrolling(Set<ControlFlow.Loop> unrolled) {
    double size = 0;
    for (Block block : flow.blocks()) {
      size +=
          unrolled.stream()
                  .filter(loop -> loop.contains(block))
                  .mapToDouble(trips::get)
                  .reduce((outer, inner) -> outer * inner)
                  .orElse(0)
              * block.instructions().size();
    }
    return size;
  }
}
