package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the regions that each pointer of a kernel may point into. */
final class Regions {

  private final DataLayout layout;

  /** The region of each parameter and variable. */
  private final Map<Value, Region> objects = new LinkedHashMap<>();

  /** The arrays whose address is stored, or turned into an integer. */
  private final Set<Region.Array> escaped = new LinkedHashSet<>();

  private final Map<Value, List<Region>> known = new HashMap<>();

  Regions(IrModule module, IrFunction kernel, KernelSignature signature) {
    layout = module.layout();
    var pool = new Region.Array(0, true, OptionalLong.empty());
    for (Parameter parameter : signature.parameters()) {
      if (parameter.kind() != Parameter.Kind.VALUE) {
        add(
            kernel.parameters().get(parameter.position()),
            parameter.isBuffer() ? Region.Device.MEMORY : pool);
      }
    }
    for (GlobalVariable variable : module.variables()) {
      boolean local =
          variable.type().addressSpace() == PortableIr.LOCAL_SPACE && !variable.isDeclaration();
      add(variable, local ? array(true, layout.size(variable.valueType())) : Region.Device.MEMORY);
    }
    for (Instruction variable : kernel.instructions(Opcode.ALLOCA)) {
      long count =
          variable
              .operand(0)
              .asLong()
              .orElseThrow(() -> new Untranslatable("an array whose size is not a constant"));
      add(variable, array(false, count * layout.size(variable.allocatedType())));
    }
  }

  /** Returns the region of a parameter or a variable. */
  Optional<Region> ofObject(Value object) {
    return Optional.ofNullable(objects.get(object));
  }

  /** Returns the regions that a pointer may point into: the arrays, and then device memory. */
  List<Region> of(Value pointer) {
    return known.computeIfAbsent(pointer, this::trace);
  }

  /** Whether a pointer can only point into one array, so that its offset alone matters. */
  boolean isInOneArray(Value pointer) {
    return of(pointer).size() == 1 && of(pointer).getFirst() instanceof Region.Array;
  }

  private Region.Array array(boolean shared, long bytes) {
    return new Region.Array(objects.size() + 1, shared, OptionalLong.of(bytes));
  }

  private void add(Value object, Region region) {
    objects.put(object, region);
    if (region instanceof Region.Array array && escapes(object, new HashSet<>())) {
      escaped.add(array);
    }
  }

  private List<Region> trace(Value pointer) {
    Set<Region> found = new LinkedHashSet<>();
    Set<Value> seen = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(pointer));
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (seen.add(value) && !value.isNull() && !value.isUndefined()) {
        switch (value.opcode()) {
          case ELEMENT_POINTER, ADDRESS_SPACE_CAST, FREEZE -> pending.add(value.operand(0));
          case PHI -> pending.addAll(value.operands());
          case SELECT -> pending.addAll(value.operands().subList(1, 3));
          default ->
              found.addAll(
                  objects.containsKey(value)
                      ? List.of(objects.get(value))
                      : untraced(value.type().addressSpace()));
        }
      }
    }
    return found.stream().sorted(Comparator.comparing(Region.Device.class::isInstance)).toList();
  }

  /** IR that was not OpenCL C has space 0 for every pointer, so that counts as generic. */
  private List<Region> untraced(int space) {
    return switch (space) {
      case PortableIr.GLOBAL_SPACE, PortableIr.CONSTANT_SPACE -> List.of(Region.Device.MEMORY);
      case PortableIr.LOCAL_SPACE ->
          escaped.stream().filter(Region.Array::shared).map(Region.class::cast).toList();
      default -> Stream.<Region>concat(escaped.stream(), Stream.of(Region.Device.MEMORY)).toList();
    };
  }

  private static boolean escapes(Value pointer, Set<Value> seen) {
    return seen.add(pointer)
        && pointer.users().stream()
            .anyMatch(
                user ->
                    switch (user.opcode()) {
                      case ELEMENT_POINTER, ADDRESS_SPACE_CAST, FREEZE, PHI, SELECT ->
                          escapes(user, seen);
                      case LOAD, ICMP -> false;
                      case STORE -> user.operand(0).equals(pointer);
                      case ATOMIC_UPDATE, COMPARE_EXCHANGE ->
                          user.operands().lastIndexOf(pointer) > 0;
                      default -> !Marker.CHECK.marks(user);
                    });
  }
}
