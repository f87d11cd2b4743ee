package dev.gantry.llvm.cpu;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.llvm.abi.ArgumentFacts;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Picks the arguments that one kernel is compiled for. A small integer is often a loop's bound or a
 * mode, and is worth a variant for as long as it stays the same from launch to launch.
 */
final class ArgumentHistory {
  /** A smaller launch takes less time than it would to compile another variant. */
  private static final long MIN_ITEMS = 4096;

  private static final long MAX_CONSTANT = 32;
  private static final int MAX_COMBINATIONS = 2;

  private final List<Map<Integer, Long>> compiled = new ArrayList<>();

  /** The values that every launch has had. */
  private final Map<Integer, Long> steady = new HashMap<>();

  ArgumentFacts factsOf(KernelSignature kernel, Range range, List<Argument> arguments) {
    long items = range.global().volume();
    if (items < MIN_ITEMS) {
      return ArgumentFacts.NONE;
    }
    Map<Integer, Long> small = new HashMap<>();
    Set<Integer> tables = new HashSet<>();
    for (Parameter parameter : kernel.parameters()) {
      switch (arguments.get(parameter.position())) {
        case Argument.Value(Bytes bytes)
            when parameter.type() instanceof ScalarType type && type.isInteger() -> {
          long value =
              ByteBuffer.wrap(Arrays.copyOf(bytes.toArray(), Long.BYTES))
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .getLong();
          if (value >= 0 && value <= MAX_CONSTANT) {
            small.put(parameter.position(), value);
          }
        }
        case Argument.Memory(DeviceMemory memory)
            when memory.byteSize() <= Math.min(items, ArgumentFacts.TABLE_BYTES) ->
            tables.add(parameter.position());
        default -> {}
      }
    }
    return new ArgumentFacts(constantsAmong(small), tables);
  }

  private synchronized Map<Integer, Long> constantsAmong(Map<Integer, Long> small) {
    if (compiled.isEmpty()) {
      steady.putAll(small);
    }
    steady.entrySet().retainAll(small.entrySet());
    if (compiled.size() < MAX_COMBINATIONS && !compiled.contains(small)) {
      compiled.add(small);
    }
    return compiled.contains(small) ? small : Map.copyOf(steady);
  }
}
