package dev.gantry.llvm.gpu;

import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/** Gives the operations that fast-math lets be approximate to their {@code native_} builtins. */
final class RelaxedMaths {
  private static final List<String> FUNCTIONS =
      List.of("sqrt", "rsqrt", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan");

  private RelaxedMaths() {}

  /** Must come before the primitives are linked, which define those builtins. */
  static void apply(IrModule module) {
    Builder builder = module.builder();
    for (String name : FUNCTIONS) {
      module.function(symbolOf(name, 1)).stream()
          .flatMap(function -> function.calls().stream())
          .forEach(call -> relax(call, name, builder));
    }
    module.functions().stream()
        .flatMap(function -> function.instructions(Opcode.FDIV).stream())
        .filter(division -> division.type().equals(module.context().floatType()))
        .forEach(division -> relax(division, "divide", builder));
  }

  private static void relax(Instruction exact, String name, Builder builder) {
    if (exact.allowsApproximation()) {
      List<Value> inputs = exact.inputs();
      IrFunction quick =
          builder
              .module()
              .declare(
                  symbolOf("native_" + name, inputs.size()),
                  exact.type().function(inputs.stream().map(Value::type).toList()));
      exact.replaceWith(builder.before(exact).call(quick, inputs));
    }
  }

  private static String symbolOf(String name, int floats) {
    return PortableIr.symbolOf(name, "f".repeat(floats));
  }
}
