package dev.gantry.llvm.lower;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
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
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.transform.AdditionLoops;
import dev.gantry.llvm.transform.BulkMemory;
import dev.gantry.llvm.transform.ConstantExpansion;
import dev.gantry.llvm.transform.DefinedArithmetic;
import dev.gantry.llvm.transform.Inlining;
import dev.gantry.llvm.transform.PackedLoads;
import dev.gantry.llvm.transform.PointerCounters;
import dev.gantry.llvm.transform.PrivateArrayLoops;
import dev.gantry.llvm.transform.ShortLoops;
import dev.gantry.llvm.transform.SignExtensions;
import dev.gantry.llvm.transform.SourceLines;
import dev.gantry.llvm.transform.Unswitching;
import dev.gantry.llvm.vectorize.AccessMerging;
import dev.gantry.llvm.vectorize.Gang;
import dev.gantry.llvm.vectorize.GangPlanner;
import dev.gantry.llvm.vectorize.IfConversion;
import dev.gantry.llvm.vectorize.Machine;
import dev.gantry.llvm.vectorize.Region;
import dev.gantry.llvm.vectorize.RowWalks;
import dev.gantry.ports.entry.KernelLayout;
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
  private final Target target;
  private final Machine machine;
  private final Stages stages;
  private final BuildOptions options;
  private final IrFunction kernel;
  private final Builder builder;
  private final KernelPreparation preparation;
  private final BoundsChecks checks;
  private final LaunchValues launch;
  private final ScratchMemory scratch;
  private final Totals totals;

  KernelLowering(KernelSignature signature, LaunchFacts facts, Target target, Stages stages) {
    this.signature = signature;
    this.facts = facts;
    this.target = target;
    this.stages = stages;
    module = stages.module();
    machine = Machine.of(target);
    options = stages.options();
    kernel = module.function(signature.name()).orElseThrow();
    builder = module.builder();
    preparation = new KernelPreparation(kernel, signature, builder, facts);
    checks = new BoundsChecks(kernel, signature, builder);
    launch = new LaunchValues(builder, facts);
    scratch = new ScratchMemory(builder, launch, signature);
    totals = new Totals(builder, signature);
  }

  KernelLayout run() {
    stages.run("inline", this::inline);
    stages.run("optimise", this::optimize);
    stages.run("check", this::check);
    List<Region> regions = new ArrayList<>();
    stages.run("split", () -> regions.addAll(split()));
    List<GangPlanner.Choice> choices =
        stages.timed(
            "plan",
            () -> regions.stream().map(region -> plan(region, regions.size() == 1)).toList());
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
    return layout(choices);
  }

  private KernelLayout layout(List<GangPlanner.Choice> choices) {
    return scratch.layout(choices.getFirst().gang(), choices.getFirst().rowsShareLines());
  }

  private void inline() {
    Inlining.isolate(module, kernel);
    preparation.run();
    facts
        .arguments()
        .constants()
        .forEach(
            (position, value) -> {
              Value parameter = kernel.parameters().get(position);
              parameter.replaceUsesWith(parameter.type().constant(value));
            });
    new WorkItemFunctions(builder, launch).replaceIn(kernel);
    DefinedArithmetic.run(kernel, builder);
    SourceLines.record(kernel);
    if (options.boundsChecks()) {
      checks.insertBeforeOptimization();
    }
  }

  private void optimize() {
    stages.optimize(this::optimizeAsUsual);
    Inlining.inlineShared(module);
    KernelPreparation.removeHints(kernel, builder);
    BulkMemory.expand(kernel, builder);
    kernel.runPasses("sroa<modify-cfg>,simplifycfg,scalarizer,early-cse,adce");
    SignExtensions.run(kernel, builder);
    AdditionLoops.run(kernel, builder);
    PointerCounters.run(kernel, builder);
    IfConversion.run(kernel, builder);
    mergeAccesses();
  }

  private void optimizeAsUsual() {
    if (options.optimization() > 0) {
      kernel.runPasses(SIMPLIFY + "," + LOOPS);
      // Unrolling has made more indices constant, and so frees more private arrays of their checks.
      ConstantExpansion.run(kernel, builder);
      checks.simplify();
      preparation.separateBuffers();
      PrivateArrayLoops.requestUnrolling(kernel, module.layout());
      ShortLoops.requestUnrolling(kernel);
      Inlining.inlineShared(module);
      kernel.runPasses(SIMPLIFY + "," + LOOPS + "," + SIMPLIFY + "," + REDUNDANCY);
      Unswitching.run(kernel);
    }
  }

  private void mergeAccesses() {
    ConstantExpansion.run(kernel, builder);
    boolean separate = preparation.buffersAreSeparate();
    AccessMerging.run(
        normalized(kernel),
        facts.groupSize(),
        builder,
        root ->
            root instanceof GlobalVariable
                || root.opcode() == Opcode.ALLOCA
                || (separate && kernel.parameters().contains(root)));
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
    PackedLoads.run(kernel, builder);
  }

  private List<Region> split() {
    boolean barriers = !Marker.BARRIER.callsIn(kernel).isEmpty();
    ConstantExpansion.run(kernel, builder);
    if (preparation.buffersAreSeparate()) {
      totals.divert(kernel, facts.arguments().tables(), scratch);
    }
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

  private GangPlanner.Choice plan(Region region, boolean only) {
    if (scratch.bytesPerSlot() > MAX_VECTORIZED_PRIVATE) {
      return GangPlanner.Choice.scalar(
          "a work-item has over " + (MAX_VECTORIZED_PRIVATE >> 10) + " KiB of private memory");
    }
    if (machine.lanes() == 1 && options.vectorWidth() == 0) {
      return GangPlanner.Choice.scalar("this target has no vectors that Gantry uses");
    }
    if (options.optimization() == 0 && options.vectorWidth() == 0) {
      return GangPlanner.Choice.scalar("optimisation is off");
    }
    // A gang of several vectors would double the time to compile, to save less than a microsecond.
    boolean brief =
        facts.few() && only && region.flow().loops().isEmpty() && options.vectorRows() == 0;
    Size group =
        Size.of(
            axis -> Math.min(facts.axis(axis).size(), brief ? machine.lanes() : Long.MAX_VALUE));
    return GangPlanner.choose(region, machine, group, options.vectorWidth(), options.vectorRows());
  }

  private void emit(List<Region> regions, List<GangPlanner.Choice> choices) {
    Gang first = choices.getFirst().gang();
    regions.forEach(region -> StopChecks.insert(region, builder));
    scratch.fixLaneCount(regions.getFirst().function(), first.size());
    new EntryPoint(builder, signature.name(), facts, machine, target)
        .build(
            regions,
            choices.stream().map(GangPlanner.Choice::gang).toList(),
            scratch.sharedBytes(),
            totals);
    regions.forEach(region -> region.function().erase());
    Exports.addLayout(module, signature.name(), layout(choices));
    stages.verify();
  }

  /**
   * Scalar code gets all of LLVM's optimisation, which may still vectorise a work-item's own loops.
   */
  private void cleanUp(List<GangPlanner.Choice> choices) {
    boolean scalar = choices.stream().allMatch(choice -> choice.gang().size() == 1);
    stages
        .machine()
        .runPasses(
            module,
            scalar && options.optimization() > 0
                ? "default<O" + options.optimization() + ">"
                : AFTER_VECTORIZING);
  }
}
