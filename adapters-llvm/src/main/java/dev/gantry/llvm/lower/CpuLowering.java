package dev.gantry.llvm.lower;

import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.stages.OffloadEntries;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.transform.AddressSpaces;
import dev.gantry.ports.entry.KernelLayout;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lowers a program for a CPU. For a launch, that is one variant of one kernel. Ahead of time, it is
 * the general variant of every kernel with the functions through which C calls it, and the plain
 * functions.
 */
public record CpuLowering(Image program, Target target, Stages stages) {
  /** Returns the lowered module, which may be another than the one that was given. */
  public IrModule run() {
    IrModule module = stages.module();
    Variant variant = stages.build().request().variant();
    if (variant != null) {
      KernelSignature kernel = program.kernels().getFirst();
      if (isPortableKernel(kernel)) {
        new KernelLowering(kernel, LaunchFacts.of(variant), target, stages).run();
      } else {
        keepOnly(
            module,
            Set.of(
                KernelLayout.entrySymbol(kernel.name()), KernelLayout.layoutSymbol(kernel.name())));
      }
      Exports.routeImports(
          module,
          program.imports().stream().map(Image.Import::symbol).collect(Collectors.toSet()),
          module.builder());
      return module;
    }
    List<IrModule> lowered =
        program.kernels().stream()
            .filter(this::isPortableKernel)
            .map(this::lowerAheadOfTime)
            .toList();
    lowerPlainFunctions();
    lowered.forEach(module::link);
    return lowered.isEmpty() ? module : AddressSpaces.forCpu(module, target);
  }

  private boolean isPortableKernel(KernelSignature kernel) {
    return stages.module().function(kernel.name()).filter(IrFunction::isKernel).isPresent();
  }

  private IrModule lowerAheadOfTime(KernelSignature kernel) {
    IrModule own = stages.module().copy();
    own.variables().stream()
        .filter(variable -> variable.name().startsWith("llvm."))
        .forEach(GlobalVariable::erase);
    KernelLayout layout =
        new KernelLowering(
                kernel, LaunchFacts.of(Variant.general(kernel.name())), target, stages.on(own))
            .run();
    new Launchers(own.builder(), kernel, layout).add();
    stages.on(own).verify();
    return own;
  }

  /** A function that asks for a work-item's ids has no meaning outside a kernel, and is dropped. */
  private void lowerPlainFunctions() {
    IrModule module = stages.module();
    Set<IrFunction> needKernel = Primitive.usersIn(module, _ -> true);
    for (IrFunction function : module.functions()) {
      if (!function.isDeclaration() && (function.isKernel() || needKernel.contains(function))) {
        function.setLinkage(Symbol.Linkage.INTERNAL);
      }
      function.dropPortableConvention();
    }
    BuiltinLibrary.prepareForTarget(module);
    for (String name : stages.options().offloadEntries()) {
      if (program.kernels().stream().noneMatch(kernel -> kernel.name().equals(name))) {
        OffloadEntries.wrap(OffloadEntries.find(module, name), name, module.builder());
      }
    }
    module.runPasses("globaldce");
    module.stripDebugInfo();
    stages.optimize();
  }

  private static void keepOnly(IrModule module, Set<String> names) {
    module.symbols().stream()
        .filter(
            symbol ->
                !symbol.isDeclaration()
                    && !names.contains(symbol.name())
                    && !symbol.name().startsWith("llvm."))
        .forEach(symbol -> symbol.setLinkage(Symbol.Linkage.INTERNAL));
    module.runPasses("globaldce");
  }
}
