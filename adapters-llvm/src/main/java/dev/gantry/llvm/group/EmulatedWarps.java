package dev.gantry.llvm.group;

import static dev.gantry.llvm.group.GroupCalls.MEETING;

import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.transform.Inlining;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs warps on a target that has none. The library marks the meetings, at which the lanes of a
 * warp must wait for each other; here each becomes a barrier that the whole group reaches.
 */
final class EmulatedWarps {
  /** It has no SROA, which would delete accesses that the bounds checks are to report. */
  private static final String UNROLL =
      "mem2reg,instsimplify,simplifycfg,loop(loop-rotate),loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,instsimplify,simplifycfg";

  private final IrModule module;
  private final Target target;
  private final GroupCalls calls;

  EmulatedWarps(IrModule module, Target target) {
    this.module = module;
    this.target = target;
    calls = new GroupCalls(module.builder());
  }

  void lower() {
    Set<IrFunction> meeting = reaching(MEETING, Exchanges.OFFER);
    // CUDA lets threads return before a barrier, as the CPU does; a shader does not.
    Set<IrFunction> blocked =
        target.family() == Target.Family.CPU ? Set.of() : reaching(Primitive.BARRIER.symbol());
    Set<IrFunction> inLockstep = Lockstep.candidatesIn(module);
    List<IrFunction> kernels =
        module.functions().stream()
            .filter(IrFunction::isPortableKernel)
            .filter(
                kernel ->
                    meeting.contains(kernel)
                        || (PortableIr.isCudaKernel(kernel)
                            && (blocked.contains(kernel) || inLockstep.contains(kernel))))
            .toList();
    Inlining.inlineCallees(module, kernels, MaskedCalls::isWarpFunction);
    for (IrFunction kernel : kernels) {
      kernel.runPasses(UNROLL);
      if (PortableIr.isCudaKernel(kernel)) {
        new Pairing(kernel, calls).run();
        new RollCalls(kernel, calls).run();
      }
    }
    inlineAll(kernels);
    var exchanges = new Exchanges(calls, target);
    reaching(Exchanges.OFFER).forEach(exchanges::lower);
    inlineAll(kernels);
    for (IrFunction kernel : kernels) {
      if (PortableIr.isCudaKernel(kernel) && inLockstep.contains(kernel)) {
        Lockstep.addMeetings(kernel, module.layout(), place -> calls.before(place, MEETING));
      }
      converge(kernel, blocked.contains(kernel) && PortableIr.isCudaKernel(kernel));
    }
    for (Instruction call : module.function(MEETING).map(IrFunction::calls).orElse(List.of())) {
      calls.barrierBefore(call);
      call.erase();
    }
  }

  private void inlineAll(List<IrFunction> kernels) {
    BuiltinLibrary.linkInto(module, target.pointerBits());
    Inlining.inlineCallees(module, kernels, _ -> false);
    kernels.forEach(kernel -> kernel.runPasses("mem2reg,instsimplify,simplifycfg"));
  }

  private void converge(IrFunction kernel, boolean barriersToo) {
    Predicate<Instruction> waits =
        call -> GroupCalls.is(call, MEETING) || GroupCalls.is(call, Primitive.BARRIER.symbol());
    new Convergence(kernel, calls, waits)
        .run(barriersToo ? waits : call -> GroupCalls.is(call, MEETING));
  }

  private Set<IrFunction> reaching(String... symbols) {
    return IrFunction.usersOf(
        Stream.of(symbols).flatMap(symbol -> module.function(symbol).stream()).toList());
  }
}
