package dev.gantry.llvm.lower;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.check.BoundsChecks;
import dev.gantry.llvm.check.CheckHoisting;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.llvm.transform.BulkMemory;
import dev.gantry.llvm.transform.ConstantExpansion;
import dev.gantry.llvm.transform.DefinedArithmetic;
import dev.gantry.llvm.transform.Inlining;
import dev.gantry.llvm.transform.SourceLines;
import dev.gantry.llvm.vectorize.AccessMerging;
import dev.gantry.llvm.vectorize.Bundle;
import dev.gantry.llvm.vectorize.BundlePlanner;
import dev.gantry.llvm.vectorize.IfConversion;
import dev.gantry.llvm.vectorize.Machine;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.RowWalks;
import java.util.ArrayList;
import java.util.List;

/** Turns a module into one that holds only a kernel's entry point, ready for code generation. */
final class KernelLowering {
  private static final String SIMPLIFY =
      "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
  private static final String LOOPS =
      "reassociate,loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg,loop(loop-deletion,loop-unroll-full),instsimplify";
  private static final String REDUNDANCY =
      "gvn,sccp,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),adce,simplifycfg";

  /** It has no instcombine, which would turn masks back into vectors of booleans. */
  private static final String AFTER_VECTORIZING =
      "function(sroa<preserve-cfg>,adce,early-cse,simplifycfg,loop-mssa(licm),loop-vectorize,early-cse<memssa>,adce,simplifycfg,sink),globaldce";

  /** The most bytes of private memory that a work-item may have and still be vectorised. */
  private static final long MAX_VECTORIZED_PRIVATE = 1 << 16;

  private final IrModule module;
  private final KernelSignature signature;
  private final LaunchFacts facts;
  private final TargetMachine target;
  private final Machine machine;
  private final Stages stages;
  private final BuildOptions options;
  private final IrFunction kernel;
  private final Builder builder;
  private final BoundsChecks checks;
  private final LaunchValues launch;
  private final ScratchMemory scratch;

  KernelLowering(
      IrModule module,
      KernelSignature signature,
      LaunchFacts facts,
      TargetMachine target,
      Machine machine,
      Stages stages) {
    this.module = module;
    this.signature = signature;
    this.facts = facts;
    this.target = target;
    this.machine = machine;
    this.stages = stages;
    options = stages.options();
    kernel = module.function(signature.name()).orElseThrow();
    builder = module.builder();
    checks = new BoundsChecks(kernel, signature, builder);
    launch = new LaunchValues(builder, facts);
    scratch = new ScratchMemory(builder, launch, signature);
  }

  void run() {
    stages.run("inline", this::inline);
    stages.run("optimise", this::optimize);
    stages.run("check", this::check);
    List<Region> regions = new ArrayList<>();
    stages.run("split", () -> regions.addAll(split()));
    List<BundlePlanner.Choice> choices =
        stages.timed("plan", () -> regions.stream().map(this::plan).toList());
    stages.run("vectorise", () -> emit(regions, choices));
    stages.run("clean up", () -> cleanUp(choices));
    for (int i = 0; i < choices.size(); i++) {
      stages
          .build()
          .log(
              "kernel '"
                  + signature.name()
                  + "'"
                  + (choices.size() > 1 ? ", region " + i : "")
                  + ": "
                  + choices.get(i));
    }
  }

  private void inline() {
    Inlining.isolate(module, kernel);
    new KernelPreparation(kernel, signature, builder, facts).run();
    new WorkItemFunctions(builder, launch).replaceIn(kernel);
    DefinedArithmetic.run(kernel, builder);
    SourceLines.record(kernel);
    if (options.boundsChecks()) {
      checks.insertBeforeOptimization();
    }
  }

  private void optimize() {
    if (options.passes().isPresent()) {
      target.runPasses(module, options.passes().get());
      if (module
          .function(signature.name())
          .filter(kernel::equals)
          .filter(kept -> !kept.isDeclaration())
          .isEmpty()) {
        throw ErrorCode.COMPILE_FAILED.error(
            "the passes '"
                + options.passes().get()
                + "' removed kernel '"
                + signature.name()
                + "'");
      }
    } else if (options.optimization() > 0) {
      kernel.runPasses(SIMPLIFY + "," + LOOPS);
      // Unrolling has made more indices constant, and so frees more private arrays of their checks.
      ConstantExpansion.run(kernel, builder);
      checks.simplify();
      kernel.runPasses(SIMPLIFY + "," + LOOPS + "," + SIMPLIFY + "," + REDUNDANCY);
    }
    KernelPreparation.removeHints(kernel, builder);
    BulkMemory.expand(kernel, builder);
    kernel.runPasses("sroa<modify-cfg>,simplifycfg,scalarizer,early-cse,adce");
    IfConversion.run(kernel, builder);
    mergeAccesses();
  }

  private void mergeAccesses() {
    ConstantExpansion.run(kernel, builder);
    AccessMerging.run(
        normalized(kernel),
        facts.groupSize(),
        builder,
        root ->
            root instanceof GlobalVariable
                || root.opcode() == Opcode.ALLOCA
                || (facts.disjoint() && kernel.parameters().contains(root)));
  }

  /** Hoisting also simplifies the addresses in loops, so unchecked code goes through it too. */
  private void check() {
    kernel.runPasses("instsimplify,loop-simplify");
    ConstantExpansion.run(kernel, builder);
    checks.insertAfterOptimization();
    if (facts.largestObject() <= LaunchFacts.SMALL_OBJECT && options.optimization() > 0) {
      CheckHoisting.run(kernel, builder);
    }
    if (!options.boundsChecks()) {
      Marker.CHECK.callsIn(kernel).forEach(Instruction::erase);
      kernel.runPasses("adce");
    }
    module.stripDebugInfo();
    if (options.optimization() > 0 && RowWalks.unroll(normalized(kernel))) {
      mergeAccesses();
    }
  }

  private List<Region> split() {
    boolean barriers = !Marker.BARRIER.callsIn(kernel).isEmpty();
    ConstantExpansion.run(kernel, builder);
    scratch.relocate(kernel, barriers);
    if (barriers && options.optimization() > 0) {
      Prefetching.run(normalized(kernel), facts.groupSize(), builder);
    }
    List<IrFunction> pieces =
        barriers
            ? new BarrierRegions(normalized(kernel), builder, scratch).split()
            : List.of(kernel);
    if (barriers) {
      pieces.forEach(
          piece -> piece.runPasses("mem2reg,early-cse,simplifycfg,loop-mssa(licm),adce"));
      kernel.erase();
    }
    return pieces.stream().map(this::normalized).toList();
  }

  private Region normalized(IrFunction function) {
    return Region.normalize(function, builder, facts.largestObject());
  }

  private BundlePlanner.Choice plan(Region region) {
    if (scratch.bytesPerSlot() > MAX_VECTORIZED_PRIVATE) {
      return BundlePlanner.Choice.scalar(
          "a work-item has over " + (MAX_VECTORIZED_PRIVATE >> 10) + " KiB of private memory");
    }
    if (options.optimization() == 0 && options.vectorWidth() == 0) {
      return BundlePlanner.Choice.scalar("optimisation is off");
    }
    return BundlePlanner.choose(region, machine, facts.groupSize(), options.vectorWidth());
  }

  private void emit(List<Region> regions, List<BundlePlanner.Choice> choices) {
    Bundle first = choices.getFirst().bundle();
    scratch.fixLaneCount(regions.getFirst().function(), first.size());
    new EntryPoint(builder, signature.name(), facts, machine)
        .build(
            regions,
            choices.stream().map(BundlePlanner.Choice::bundle).toList(),
            scratch.sharedBytes());
    regions.forEach(region -> region.function().erase());
    Exports.addLayout(
        module, signature.name(), scratch.layout(first, choices.getFirst().rowsShareLines()));
    Exports.routeImports(module, builder);
    module
        .problems()
        .ifPresent(
            problems -> {
              throw new IllegalStateException(
                  "the lowering of kernel '" + signature.name() + "' is not valid IR: " + problems);
            });
  }

  /**
   * Scalar code gets all of LLVM's optimisation, which may still vectorise a work-item's own loops.
   */
  private void cleanUp(List<BundlePlanner.Choice> choices) {
    boolean scalar = choices.stream().allMatch(choice -> choice.bundle().size() == 1);
    target.runPasses(
        module,
        scalar && options.optimization() > 0
            ? "default<O" + options.optimization() + ">"
            : AFTER_VECTORIZING);
  }
}
