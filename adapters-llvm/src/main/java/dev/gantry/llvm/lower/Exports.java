package dev.gantry.llvm.lower;

import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.ports.entry.KernelLayout;
import java.util.List;
import java.util.Set;

/**
 * Adds the symbols, beside the entry point, through which the loader talks to a compiled kernel.
 */
final class Exports {
  private Exports() {}

  static void addLayout(IrModule module, String kernel, KernelLayout layout) {
    long[] numbers = layout.toNumbers();
    GlobalVariable variable =
        module.addVariable(
            KernelLayout.layoutSymbol(kernel),
            module.context().integer(Long.SIZE).vector(numbers.length).constants(i -> numbers[i]));
    variable.makeReadOnly();
    variable.export();
    BuiltinLibrary.prepareForTarget(module);
  }

  /** Makes each call to an undefined function go through a variable, which the loader fills. */
  static void routeImports(IrModule module, Set<String> imports, Builder builder) {
    for (IrFunction function : module.functions()) {
      List<Instruction> calls =
          function.isDeclaration() && imports.contains(function.name())
              ? function.calls()
              : List.of();
      if (!calls.isEmpty()) {
        GlobalVariable address =
            module.addVariable(KernelLayout.importSymbol(function.name()), function.type().zero());
        address.export();
        calls.forEach(
            call ->
                call.setOperand(
                    call.inputs().size(), builder.before(call).load(function.type(), address)));
      }
    }
  }
}
