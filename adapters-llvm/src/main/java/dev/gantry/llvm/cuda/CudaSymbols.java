package dev.gantry.llvm.cuda;

import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Binds the prelude's declarations to the builtins, and puts variables where portable IR has them.
 */
final class CudaSymbols {
  private static final Pattern BUILTIN = Pattern.compile("gantry\\.builtin\\.(\\w+)\\.(\\w+)");
  private static final Pattern FUNCTION_STATIC = Pattern.compile("_ZZ.*E(\\d{1,4}\\w+)");

  private CudaSymbols() {}

  static void adopt(IrModule module) {
    module.functions().forEach(CudaSymbols::keepApartFromBuiltins);
    for (IrFunction function : module.functions()) {
      Matcher builtin = BUILTIN.matcher(function.name());
      if (builtin.matches()) {
        function.rename("_Z" + builtin.group(1).length() + builtin.group(1) + builtin.group(2));
      }
    }
    for (GlobalVariable variable : module.variables()) {
      Matcher inFunction = FUNCTION_STATIC.matcher(variable.name());
      if (inFunction.matches()
          && variable.type().addressSpace() == PortableIr.LOCAL_SPACE
          && !variable.isDeclaration()) {
        variable.rename("shared." + PortableIr.sourceName("_Z" + inFunction.group(1)));
        variable.setLinkage(Symbol.Linkage.INTERNAL);
      } else if (!variable.mayChange() && !variable.isDeclaration()) {
        moveToConstantSpace(variable, module);
      }
    }
  }

  /** A user's {@code clamp(float, float, float)} has the symbol of OpenCL C's, so it gets a tag. */
  private static void keepApartFromBuiltins(IrFunction function) {
    String symbol = function.name();
    String name = PortableIr.sourceName(symbol);
    String start = "_Z" + name.length() + name;
    if (symbol.startsWith(start) && BuiltinLibrary.isStandard(symbol)) {
      function.rename(start + "B4cuda" + symbol.substring(start.length()));
    }
  }

  private static void moveToConstantSpace(GlobalVariable variable, IrModule module) {
    String name = variable.name();
    GlobalVariable moved =
        module.addVariable("", variable.initializer(), PortableIr.CONSTANT_SPACE);
    moved.makeReadOnly();
    moved.setAlignment(variable.alignment());
    moved.setLinkage(Symbol.Linkage.INTERNAL);
    variable.replaceUsesWith(module.builder().toAddressSpaceOf(variable.type(), moved));
    variable.erase();
    moved.rename(PortableIr.sourceName(name));
  }
}
