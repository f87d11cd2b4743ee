package dev.gantry.llvm.cuda;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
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
  private static final Pattern NEW = Pattern.compile("_Zn[wa][mj]");
  private static final Pattern DELETE = Pattern.compile("_Zd[la]Pv[mj]?");
  private static final Pattern FUNCTION_STATIC = Pattern.compile("_ZZ.*E(\\d{1,4}\\w+)");

  /** Objects hold global pointers to these, so they stay in global memory. */
  private static final String VIRTUAL_TABLE = "_ZT";

  private CudaSymbols() {}

  static void adopt(IrModule module, Target target) {
    // SPIR-V has no generic pointer to constant memory.
    int constantSpace =
        target.family() == Target.Family.SPIRV
            ? PortableIr.GLOBAL_SPACE
            : PortableIr.CONSTANT_SPACE;
    module.functions().forEach(CudaSymbols::keepApartFromBuiltins);
    module.functions().stream().filter(IrFunction::isDeclaration).forEach(CudaSymbols::refuseHeap);
    for (IrFunction function : module.functions()) {
      Matcher builtin = BUILTIN.matcher(function.name());
      if (builtin.matches()) {
        function.rename(PortableIr.symbolOf(builtin.group(1), builtin.group(2)));
      }
    }
    for (GlobalVariable variable : module.variables()) {
      Matcher inFunction = FUNCTION_STATIC.matcher(variable.name());
      if (inFunction.matches()
          && variable.type().addressSpace() == PortableIr.LOCAL_SPACE
          && !variable.isDeclaration()) {
        variable.rename("shared." + PortableIr.sourceName("_Z" + inFunction.group(1)));
        variable.setLinkage(Symbol.Linkage.INTERNAL);
      } else if (!variable.mayChange()
          && !variable.isDeclaration()
          && !variable.name().startsWith(VIRTUAL_TABLE)) {
        moveConstant(variable, constantSpace, module);
      }
    }
  }

  /**
   * With no {@code new} there is nothing to free, but each virtual destructor has a form that
   * would.
   */
  private static void refuseHeap(IrFunction function) {
    if (DELETE.matcher(function.name()).matches()) {
      function.calls().forEach(Instruction::erase);
    } else if (NEW.matcher(function.name()).matches() && !function.calls().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.error(
          function.calls().getFirst().location().prefix()
              + "Gantry's CUDA C has no new in a kernel");
    }
  }

  /** A user's {@code clamp(float, float, float)} has the symbol of OpenCL C's, so it gets a tag. */
  private static void keepApartFromBuiltins(IrFunction function) {
    String symbol = function.name();
    String name = PortableIr.sourceName(symbol);
    String start = PortableIr.symbolOf(name, "");
    if (symbol.startsWith(start) && BuiltinLibrary.isStandard(symbol)) {
      function.rename(start + "B4cuda" + symbol.substring(start.length()));
    }
  }

  private static void moveConstant(GlobalVariable variable, int space, IrModule module) {
    String name = variable.name();
    GlobalVariable moved = module.addVariable("", variable.initializer(), space);
    moved.makeReadOnly();
    moved.setAlignment(variable.alignment());
    moved.setLinkage(Symbol.Linkage.INTERNAL);
    variable.replaceUsesWith(module.builder().toAddressSpaceOf(variable.type(), moved));
    variable.erase();
    moved.rename(PortableIr.sourceName(name));
  }
}
