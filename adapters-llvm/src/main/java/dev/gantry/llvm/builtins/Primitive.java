package dev.gantry.llvm.builtins;

import dev.gantry.domain.Size;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * The builtins that portable IR leaves undefined, because each target has its own way to do them.
 */
public enum Primitive {
  WORK_DIM("_Z12get_work_dimv", false),
  GLOBAL_ID("_Z13get_global_idj", false),
  GLOBAL_SIZE("_Z15get_global_sizej", false),
  GLOBAL_OFFSET("_Z17get_global_offsetj", false),
  LOCAL_ID("_Z12get_local_idj", true),
  LOCAL_SIZE("_Z14get_local_sizej", true),
  ENQUEUED_LOCAL_SIZE("_Z23get_enqueued_local_sizej", true),
  GROUP_ID("_Z12get_group_idj", true),
  GROUP_COUNT("_Z14get_num_groupsj", true),
  BARRIER("_Z7barrierj", true);

  private final String symbol;
  private final boolean observesGroups;

  Primitive(String symbol, boolean observesGroups) {
    this.symbol = symbol;
    this.observesGroups = observesGroups;
  }

  public static Optional<Primitive> of(String symbol) {
    return Arrays.stream(values()).filter(primitive -> primitive.symbol.equals(symbol)).findFirst();
  }

  public String symbol() {
    return symbol;
  }

  /** Whether its result depends on how the range is split into work-groups. */
  public boolean observesGroups() {
    return observesGroups;
  }

  /** Returns the functions that use local memory or some of the primitives, directly or not. */
  public static Set<IrFunction> usersIn(IrModule module, Predicate<Primitive> counts) {
    return IrFunction.usersOf(
        module.symbols().stream()
            .filter(
                symbol ->
                    symbol instanceof IrFunction
                        ? of(symbol.name()).filter(counts).isPresent()
                        : symbol.type().addressSpace() == PortableIr.LOCAL_SPACE)
            .toList());
  }

  /**
   * Builds its 64-bit value for an axis that may be chosen at run time. An axis that no range has
   * has size 1 and id 0.
   */
  public Value alongAxis(Builder builder, Value axis, IntFunction<Value> along) {
    Value result =
        builder.int64(
            switch (this) {
              case GLOBAL_SIZE, LOCAL_SIZE, ENQUEUED_LOCAL_SIZE, GROUP_COUNT -> 1;
              default -> 0;
            });
    for (int candidate = 0; candidate < Size.DIMENSIONS; candidate++) {
      Value matches = builder.compare(Comparison.EQUAL, axis, candidate);
      if (!matches.isNull()) {
        Value value = builder.resize(along.apply(candidate), Long.SIZE, false);
        result = matches.isConstant() ? value : builder.select(matches, value, result);
      }
    }
    return result;
  }

  public List<Instruction> callsIn(IrModule module) {
    return module.function(symbol).map(IrFunction::calls).orElse(List.of());
  }
}
