package dev.gantry.llvm.cuda;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ScalarType;
import dev.gantry.llvm.analysis.DataTypes;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.ConstantExpansion;
import dev.gantry.llvm.transform.Inlining;
import java.util.List;

/**
 * Gives each kernel that uses {@code extern __shared__} arrays a last parameter of local memory, at
 * whose start they all are.
 */
final class DynamicSharedMemory {
  private DynamicSharedMemory() {}

  static void makeParameters(IrModule module) {
    List<GlobalVariable> arrays =
        module.variables().stream()
            .filter(
                variable ->
                    variable.isDeclaration()
                        && variable.type().addressSpace() == PortableIr.LOCAL_SPACE)
            .toList();
    if (arrays.isEmpty()) {
      return;
    }
    Inlining.inlineUsers(module, arrays);
    for (IrFunction user : IrFunction.usersOf(arrays)) {
      if (user.isKernel()) {
        ConstantExpansion.run(user, module.builder());
        extend(
            user, arrays.stream().filter(array -> !usesIn(user, array).isEmpty()).toList(), module);
      } else {
        user.setLinkage(Symbol.Linkage.INTERNAL);
      }
    }
    module.runPasses("globaldce");
    arrays = module.variables().stream().filter(arrays::contains).toList();
    if (!arrays.isEmpty()) {
      throw ErrorCode.UNSUPPORTED.error("a recursive function cannot use extern __shared__ memory");
    }
  }

  private static void extend(IrFunction original, List<GlobalVariable> arrays, IrModule module) {
    if (arrays.isEmpty()) {
      return;
    }
    IrFunction kernel =
        original.withParameters(List.of(module.context().pointer(PortableIr.LOCAL_SPACE)));
    Value memory = kernel.parameters().getLast();
    arrays.forEach(array -> usesIn(kernel, array).forEach(use -> use.set(memory)));
    String name = PortableIr.sourceName(arrays.getFirst().name()).replaceFirst(".*::", "");
    List<Type> elements =
        arrays.stream().map(array -> array.valueType().member(0)).distinct().toList();
    DataType element =
        DataTypes.of(elements.getFirst(), "", module.layout())
            .filter(_ -> elements.size() == 1)
            .orElse(ScalarType.CHAR);
    CudaKernels.addToSignature(
        kernel,
        kernel.metadata("kernel_arg_name").contains(name) ? "__shared__" : name,
        new ParameterType(element.toString(), element.toString(), element.size()));
  }

  private static List<Use> usesIn(IrFunction kernel, GlobalVariable array) {
    return Use.allOf(array).stream().filter(use -> use.block().function().equals(kernel)).toList();
  }
}
