package dev.gantry.llvm.supply;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.DataType;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Supplied;
import dev.gantry.llvm.analysis.DataTypes;
import dev.gantry.llvm.analysis.InitialValue;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The variables of a module that become buffers, which all its kernels and the host share. */
final class ProgramVariables {
  private final IrModule module;
  private final Map<GlobalVariable, String> names = new LinkedHashMap<>();
  private final Map<GlobalVariable, Supplied.Variable> described = new HashMap<>();

  /** Whether a kernel can come by a variable's address without naming it. */
  private final boolean addressesAreStored;

  ProgramVariables(IrModule module, String unit, boolean wanted) {
    this.module = module;
    List<GlobalVariable> defined =
        module.variables().stream().filter(variable -> wanted && isData(variable)).toList();
    List<GlobalVariable> changing = defined.stream().filter(GlobalVariable::mayChange).toList();
    if (!changing.isEmpty()) {
      // CUDA C lists its variables there, so that they survive for the host.
      module.variables().stream()
          .filter(list -> list.name().matches("llvm\\.(compiler\\.)?used"))
          .forEach(GlobalVariable::erase);
    }
    addressesAreStored =
        changing.stream()
            .anyMatch(
                variable ->
                    elementsOf(variable.valueType()).anyMatch(Type::isPointer)
                        || isInInitializer(variable));
    for (GlobalVariable variable : addressesAreStored ? defined : changing) {
      names.put(variable, PortableIr.sourceName(variable.name()));
      // The definition stays, for a caller in C, and objects that are linked must not confuse two.
      if (variable.linkage() != Symbol.Linkage.EXTERNAL) {
        variable.rename(variable.name() + "." + unit);
        variable.setLinkage(Symbol.Linkage.EXTERNAL);
        variable.hide();
      }
    }
  }

  List<GlobalVariable> all() {
    return List.copyOf(names.keySet());
  }

  /** Takes a kernel that has no constant expressions, and whose callees use no variable. */
  Set<GlobalVariable> usedBy(IrFunction kernel) {
    Set<GlobalVariable> used = new LinkedHashSet<>();
    for (Instruction instruction : kernel.instructions()) {
      for (Value input : instruction.inputs()) {
        if (input instanceof GlobalVariable variable && names.containsKey(variable)) {
          used.add(variable);
        }
      }
    }
    return addressesAreStored && !used.isEmpty() ? new LinkedHashSet<>(all()) : used;
  }

  Parameter asParameter(GlobalVariable variable, int position) {
    List<Type> elements = elementsOf(variable.valueType()).distinct().toList();
    return new Parameter(
        position,
        requireNonNull(names.get(variable)),
        Parameter.Kind.GLOBAL_BUFFER,
        elements.stream()
            .findFirst()
            .filter(_ -> elements.size() == 1)
            .flatMap(element -> DataTypes.of(element, "", module.layout()))
            .orElse(DataType.Struct.UNKNOWN),
        described.computeIfAbsent(variable, this::describe));
  }

  private Supplied.Variable describe(GlobalVariable variable) {
    var value = new InitialValue(variable, module);
    return new Supplied.Variable(
        variable.name(),
        module.layout().size(variable.valueType()),
        value.bytes(),
        value.pointers().stream()
            .map(
                pointer ->
                    new Supplied.Pointer(
                        pointer.offset(), pointer.target().name(), pointer.distance()))
            .toList());
  }

  private static boolean isData(GlobalVariable variable) {
    return !variable.isDeclaration()
        && variable.type().addressSpace() != PortableIr.LOCAL_SPACE
        && !variable.name().startsWith("llvm.");
  }

  /** clang gives an array whose tail is zero the type of a struct, so both are looked through. */
  private static Stream<Type> elementsOf(Type type) {
    return type.isStruct() || type.isArray()
        ? IntStream.range(0, type.isStruct() ? type.length() : 1)
            .mapToObj(type::member)
            .flatMap(ProgramVariables::elementsOf)
        : Stream.of(type);
  }

  private static boolean isInInitializer(Value constant) {
    return constant.users().stream()
        .anyMatch(
            user ->
                user instanceof GlobalVariable
                    || (!(user instanceof Instruction) && isInInitializer(user)));
  }
}
