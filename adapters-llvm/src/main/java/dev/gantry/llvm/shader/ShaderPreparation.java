package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.shader.ShaderVariant;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.check.BoundsChecks;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.transform.BulkMemory;
import dev.gantry.llvm.transform.ConstantExpansion;
import dev.gantry.llvm.transform.DefinedArithmetic;
import dev.gantry.llvm.transform.Inlining;
import dev.gantry.llvm.transform.NaturalLoops;
import dev.gantry.llvm.transform.SourceLines;

/** Reduces a module to one kernel that {@link KernelWriter} can write. */
final class ShaderPreparation {
  private final Stages stages;
  private final IrModule module;
  private final KernelSignature signature;
  private final IrFunction kernel;
  private final Builder builder;

  ShaderPreparation(Stages stages, KernelSignature signature) {
    this.stages = stages;
    this.signature = signature;
    module = stages.module();
    kernel = module.function(signature.name()).orElseThrow();
    builder = module.builder();
  }

  void run() {
    stages.run("inline", this::inline);
    stages.run("optimise", this::optimize);
    stages.run("structure", this::structure);
    stages.verify();
  }

  private void inline() {
    // The library has fences wherever an atomic function must order other accesses.
    module.functions().stream()
        .filter(BuiltinLibrary::isMarked)
        .flatMap(function -> function.instructions().stream())
        .filter(instruction -> instruction.opcode().isAtomic())
        .forEach(Modifiers::relax);
    Inlining.isolate(module, kernel);
    module.functions().stream()
        .filter(function -> !function.isDeclaration() && !function.equals(kernel))
        .forEach(IrFunction::requestInlining);
    module.runPasses("always-inline,globaldce,function(lower-expect,lower-constant-intrinsics)");
    kernel.add(Attribute.NULL_IS_VALID);
    kernel.remove(Attribute.MUST_PROGRESS);
    ConstantExpansion.run(kernel, builder);
    new LaunchReads(builder, ShaderVariant.of(stages.build().request(), signature).maxLocalSize())
        .replaceIn(kernel, signature);
    DefinedArithmetic.run(kernel, builder);
    SourceLines.record(kernel);
    if (stages.options().boundsChecks()) {
      new BoundsChecks(kernel, signature, builder).insertBeforeOptimization();
    }
  }

  /** Level 3 would copy loops around branches that differ between work-items. */
  private void optimize() {
    int level = Math.min(stages.options().optimization(), 2);
    stages.optimize(
        () ->
            module.runPasses(
                level == 0 ? "function(sroa<modify-cfg>,adce)" : "default<O" + level + ">"));
    BulkMemory.expand(kernel, builder);
    kernel.runPasses("sroa<modify-cfg>,instsimplify,simplifycfg");
  }

  private void structure() {
    ConstantExpansion.run(kernel, builder);
    if (stages.options().boundsChecks()) {
      var checks = new BoundsChecks(kernel, signature, builder);
      checks.insertAfterOptimization();
      kernel.runPasses("early-cse");
      checks.simplify();
    }
    NaturalLoops.make(kernel);
    kernel.runPasses("loop-simplify,lcssa");
    module.runPasses("globaldce");
    ConstantExpansion.run(kernel, builder);
  }
}
