package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Recognises a short kernel that treats each component of its vectors alike and apart, such as a
 * sum of two {@code float4} arrays. LLVM puts those vectors together again; lanes would spend
 * longer on transposing them than on the work.
 */
final class OwnVectors {
  private static final int MIN_BYTES = 16;
  private static final int MAX_STEPS_PER_COMPONENT = 12;

  private OwnVectors() {}

  static boolean sufficeFor(Region region) {
    List<Instruction> all =
        region.flow().blocks().stream().flatMap(block -> block.instructions().stream()).toList();
    List<Instruction> accesses =
        all.stream().filter(step -> step.opcode().accessesMemory()).toList();
    if (!region.flow().loops().isEmpty()
        || accesses.isEmpty()
        || !accesses.stream().allMatch(access -> isWide(access, region))) {
      return false;
    }
    Map<Value, Long> components = new HashMap<>();
    for (Instruction step : all) {
      Set<Long> own = new HashSet<>();
      step.inputs().stream().map(components::get).filter(Objects::nonNull).forEach(own::add);
      if (step.opcode() == Opcode.EXTRACT_ELEMENT || step.opcode() == Opcode.INSERT_ELEMENT) {
        own.add(step.operands().getLast().asLong().orElse(-1));
      }
      if (own.size() > 1 || (!own.isEmpty() && (step.isTerminator() || step.type().isPointer()))) {
        return false;
      }
      if (!step.type().isVector()) {
        own.forEach(component -> components.put(step, component));
      }
    }
    Map<Long, Long> steps =
        components.values().stream()
            .collect(Collectors.groupingBy(component -> component, Collectors.counting()));
    return Set.copyOf(steps.values()).size() <= 1
        && steps.getOrDefault(0L, 0L) <= MAX_STEPS_PER_COMPONENT;
  }

  private static boolean isWide(Instruction access, Region region) {
    Type type = access.accessType();
    return access.isPlainAccess()
        && type.isVector()
        && Integer.bitCount(type.length()) == 1
        && type.length() >= 4
        && region.layout().accessSize(type) >= MIN_BYTES;
  }
}
