package dev.gantry.standin.cuda;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * An instruction at which the threads of a warp meet. Its last input is the mask of their lanes.
 */
record PtxExchange(List<String> words, int target, List<ToLongFunction<PtxThread>> inputs) {
  static final int WARP = 32;

  /**
   * Completes the earliest exchange that all its lanes have reached. Returns whether any waited.
   */
  static boolean completeOne(List<PtxThread> warp) {
    List<PtxThread> waiting =
        warp.stream()
            .filter(thread -> thread.exchange != null)
            .sorted(Comparator.comparingInt(thread -> thread.next))
            .toList();
    int alive = lanesWhere(warp, PtxThread::isAlive);
    for (PtxThread first : waiting) {
      PtxExchange exchange = first.exchange;
      int present = lanesWhere(warp, thread -> exchange.equals(thread.exchange));
      int wanted =
          exchange.inputs.isEmpty()
              ? present
              : (int) exchange.inputs.getLast().applyAsLong(first) & alive;
      if ((wanted & ~present) == 0 && wanted != 0) {
        Map<PtxThread, Long> results = new HashMap<>();
        IntStream.range(0, warp.size())
            .filter(lane -> ((wanted >> lane) & 1) != 0)
            .forEach(lane -> results.put(warp.get(lane), exchange.resultOf(warp, lane, wanted)));
        results.forEach(
            (thread, result) -> {
              thread.registers[exchange.target] = result;
              thread.exchange = null;
            });
        return true;
      }
    }
    Refusal.Code.LAUNCH_FAILED.unless(waiting.isEmpty(), "every lane of a mask must arrive");
    return false;
  }

  private long resultOf(List<PtxThread> warp, int lane, int lanes) {
    if (words.contains("ballot")) {
      return lanes
          & lanesWhere(
              warp,
              thread ->
                  equals(thread.exchange) && (inputs.getFirst().applyAsLong(thread) & 1) != 0);
    }
    if (!words.contains("shfl")) {
      return lanes;
    }
    int operand = (int) inputs.get(1).applyAsLong(warp.get(lane)) & (WARP - 1);
    int limits = (int) inputs.get(2).applyAsLong(warp.get(lane));
    int segment = (limits >> Byte.SIZE) & (WARP - 1);
    int bound = (lane & segment) | (limits & (WARP - 1) & ~segment);
    int source =
        switch (words.get(2)) {
          case "up" -> lane - operand;
          case "down" -> lane + operand;
          case "bfly" -> lane ^ operand;
          default -> (lane & segment) | (operand & ~segment);
        };
    int from = (words.contains("up") ? source >= bound : source <= bound) ? source : lane;
    // What an absent lane gives is undefined.
    return ((lanes >> from) & 1) == 0 ? 0xa5a5a5a5L : inputs.getFirst().applyAsLong(warp.get(from));
  }

  private static int lanesWhere(List<PtxThread> warp, Predicate<PtxThread> holds) {
    return IntStream.range(0, warp.size())
        .filter(lane -> holds.test(warp.get(lane)))
        .map(lane -> 1 << lane)
        .sum();
  }
}
