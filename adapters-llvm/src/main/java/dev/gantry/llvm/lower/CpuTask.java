package dev.gantry.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.llvm.vectorize.Machine;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.List;

/** Lowers one variant of a kernel and generates its machine code. */
public final class CpuTask implements WorkerTask {
  @Override
  public Image run(List<Image> inputs, BuildContext build) {
    Image program = inputs.getFirst();
    Variant variant =
        requireNonNull(build.request().variant(), "the CPU device compiles a kernel at a time");
    KernelSignature signature =
        program.kernels().stream()
            .filter(kernel -> kernel.name().equals(variant.kernel()))
            .findFirst()
            .orElseThrow();
    Target target = onThisMachine(build.request().target());
    try (var context = new Context()) {
      IrModule module = context.parse(program.content(), program.name());
      TargetMachine machine =
          TargetMachine.create(
              context, target, Math.min(build.request().options().optimization(), 2));
      machine.adopt(module);
      var stages = new Stages(module, build);
      new KernelLowering(
              module, signature, LaunchFacts.of(variant), machine, Machine.of(target), stages)
          .run();
      build.dump("assembly", () -> machine.emitAssembly(module.copy()));
      Bytes object = stages.timed("code generation", () -> machine.emitObject(module));
      return new Image(
          program.name(), "", ImageKind.OBJECT, object, List.of(signature), program.imports());
    }
  }

  /** Completes the host target. The features that it names are applied over this machine's. */
  private static Target onThisMachine(Target host) {
    return new Target(
        Llvm.hostTriple(),
        Llvm.hostCpu(),
        Llvm.hostFeatures() + (host.features().isEmpty() ? "" : "," + host.features()));
  }
}
