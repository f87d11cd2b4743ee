package dev.gantry.llvm.supply;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.Target;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.ConstantExpansion;
import dev.gantry.llvm.transform.Inlining;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives kernels a parameter for each variable that they use, and one to print to.
 *
 * <p>The CPU compiles a module for each variant of a kernel, and a shader has no variables that
 * outlast a launch. A GPU's module does, so there they stay as they are. On NVPTX, so does
 * printing, which lets other software load the code.
 */
public final class SuppliedParameters {
  private final IrModule module;
  private final Builder builder;
  private final ProgramVariables variables;

  private SuppliedParameters(IrModule module, ProgramVariables variables) {
    this.module = module;
    this.variables = variables;
    builder = module.builder();
  }

  /**
   * Rewrites a portable module, and extends the parameters of its kernels, which are listed by
   * name.
   *
   * @param unit tells the module's static variables from those of any other
   */
  public static void add(
      IrModule module, Target target, String unit, Map<String, List<Parameter>> parameters) {
    if (target.family() == Target.Family.NVPTX) {
      Inlining.inlineUsers(module, PrintCall.functionIn(module).stream().toList());
      NvptxPrinting.lower(module);
      return;
    }
    List<IrFunction> kernels =
        module.functions().stream()
            .filter(function -> function.isPortableKernel() && !function.isDeclaration())
            .toList();
    if (!kernels.isEmpty()) {
      new SuppliedParameters(module, new ProgramVariables(module, unit, !target.isGpu()))
          .extend(kernels, parameters);
    }
    PrintCall.functionIn(module).ifPresent(printf -> dropPlainFunctionsThatPrint(module, printf));
  }

  private void extend(List<IrFunction> kernels, Map<String, List<Parameter>> parameters) {
    List<IrFunction> printf = PrintCall.functionIn(module).stream().toList();
    if (printf.isEmpty() && variables.all().isEmpty()) {
      return;
    }
    Inlining.inlineUsers(
        module,
        Stream.of(
                printf, printf.isEmpty() ? printf : PrintWrites.barriersIn(module), variables.all())
            .flatMap(List::stream)
            .toList());
    Set<GlobalVariable> unused = new LinkedHashSet<>(variables.all());
    Map<IrFunction, Set<GlobalVariable>> used = new LinkedHashMap<>();
    for (IrFunction kernel : kernels) {
      ConstantExpansion.run(kernel, builder);
      used.put(kernel, variables.usedBy(kernel));
    }
    // The host finds a variable through a kernel that takes it.
    used.values().forEach(unused::removeAll);
    used.values().stream().findFirst().ifPresent(first -> first.addAll(unused));
    used.forEach(
        (kernel, own) ->
            parameters.computeIfPresent(
                kernel.name(), (_, declared) -> extend(kernel, declared, List.copyOf(own))));
  }

  private List<Parameter> extend(
      IrFunction original, List<Parameter> declared, List<GlobalVariable> own) {
    int added = own.size() + (PrintCall.allIn(original).isEmpty() ? 0 : 1);
    if (added == 0) {
      return declared;
    }
    IrFunction kernel =
        original.withParameters(
            Collections.nCopies(added, module.context().pointer(PortableIr.GLOBAL_SPACE)));
    List<Parameter> parameters = new ArrayList<>(declared);
    List<Value> arguments = kernel.parameters();
    Optional<Supplied> output =
        added > own.size()
            ? Optional.of(PrintWrites.lower(kernel, arguments.getLast(), builder))
            : Optional.empty();
    for (GlobalVariable variable : own) {
      Value address =
          builder
              .atStart(kernel.entry())
              .toAddressSpaceOf(variable.type(), arguments.get(parameters.size()));
      Use.allOf(variable).stream()
          .filter(use -> use.block().function().equals(kernel))
          .forEach(use -> use.set(address));
      parameters.add(variables.asParameter(variable, parameters.size()));
    }
    output.ifPresent(
        supplied ->
            parameters.add(
                new Parameter(
                    parameters.size(),
                    "printf",
                    Parameter.Kind.GLOBAL_BUFFER,
                    ScalarType.UINT,
                    supplied)));
    return parameters;
  }

  /** Outside a kernel there is no buffer to print to. Host code has its own {@code printf}. */
  private static void dropPlainFunctionsThatPrint(IrModule module, IrFunction printf) {
    for (IrFunction function : IrFunction.usersOf(List.of(printf))) {
      if (function.isPortableKernel()) {
        throw ErrorCode.UNSUPPORTED.error(
            function.location().prefix()
                + "kernel '"
                + function.name()
                + "' reaches printf by recursion or an indirect call, which is not supported");
      }
      if (function.hasPortableConvention()) {
        function.setLinkage(Symbol.Linkage.INTERNAL);
      }
    }
    module.runPasses("globaldce");
  }
}
