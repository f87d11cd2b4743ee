package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Measures chains of dependent instructions, in cycles. */
final class Latencies {
  /** What it takes to move a gather's addresses out of a vector, and its values into one. */
  private static final double GATHER = 16;

  private Latencies() {}

  static double longest(List<Instruction> instructions) {
    return finishTimes(instructions, _ -> true, Latencies::of).values().stream()
        .max(Double::compare)
        .orElse(0.0);
  }

  /** Returns the longest chain by which one iteration of a loop holds up the next. */
  static double carried(
      ControlFlow.Loop loop, List<Instruction> instructions, Predicate<Instruction> isGather) {
    ToDoubleFunction<Instruction> latency = step -> of(step) + (isGather.test(step) ? GATHER : 0);
    double longest = 0;
    for (Instruction phi : loop.header().phis()) {
      Map<Value, Double> times = finishTimes(instructions, phi::equals, latency);
      longest =
          Math.max(
              longest,
              phi.operands().stream()
                  .mapToDouble(next -> times.getOrDefault(next, 0.0))
                  .max()
                  .orElse(0));
    }
    return longest;
  }

  private static Map<Value, Double> finishTimes(
      List<Instruction> instructions,
      Predicate<Instruction> startsChain,
      ToDoubleFunction<Instruction> latency) {
    Map<Value, Double> times = new HashMap<>();
    for (Instruction instruction : instructions) {
      Optional<Double> ready =
          instruction.inputs().stream()
              .map(times::get)
              .filter(Objects::nonNull)
              .max(Double::compare);
      if (ready.isPresent() || startsChain.test(instruction)) {
        times.put(instruction, ready.orElse(0.0) + latency.applyAsDouble(instruction));
      }
    }
    return times;
  }

  private static double of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case PHI, FREEZE, BITCAST, ELEMENT_POINTER, EXTRACT_ELEMENT, INSERT_ELEMENT -> 0;
      case FDIV, UDIV, SDIV, UREM, SREM -> 13;
      case LOAD -> 12;
      case MUL, FADD, FSUB, FMUL, FCMP, FP_TO_SI, FP_TO_UI, SI_TO_FP, UI_TO_FP, FP_EXT, FP_TRUNC ->
          3;
      case CALL ->
          instruction.intrinsic().equals("llvm.sqrt")
              ? 15
              : instruction.type().isFloating() ? 4 : 1;
      default -> 1;
    };
  }
}
