package dev.gantry.llvm.codegen;

import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Value;
import java.util.Map;

/**
 * Writes an ELF module's constructors and destructors as {@code .init_array} and {@code
 * .fini_array}. Through the C API, LLVM would use the older {@code .ctors}, which lld and today's
 * loaders do not run.
 */
final class Initializers {
  private static final long DEFAULT_PRIORITY = 65535;

  private Initializers() {}

  static void toArrays(IrModule module) {
    Map<String, String> sections =
        Map.of("llvm.global_ctors", ".init_array", "llvm.global_dtors", ".fini_array");
    for (GlobalVariable list : module.variables()) {
      String section = sections.get(list.name());
      if (section != null && !list.isDeclaration()) {
        for (Value entry : list.operand(0).operands()) {
          long priority = entry.operand(0).asLong().orElse(DEFAULT_PRIORITY);
          GlobalVariable slot = module.addVariable("gantry.initializer", entry.operand(1));
          slot.setLinkage(Symbol.Linkage.INTERNAL);
          slot.setSection(priority == DEFAULT_PRIORITY ? section : section + "." + priority);
        }
        list.erase();
      }
    }
  }
}
