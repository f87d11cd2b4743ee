package dev.gantry.llvm.codegen;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.gpu.GpuLowering;
import dev.gantry.llvm.gpu.SpirvLowering;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.lower.CpuLowering;
import dev.gantry.llvm.shader.ShaderSource;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.targets.Features;
import dev.gantry.llvm.targets.HostTask;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lowers a linked program for the target that it names, and emits it with its manifest. */
public final class CodeGenerationTask implements WorkerTask {
  @Override
  public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
    Image program = inputs.getFirst();
    Target named = requireNonNull(program.target());
    Target target = named.isHost() ? HostTask.onThisMachine(named) : named;
    BuildOptions options = build.request().options();
    try (var context = new Context()) {
      IrModule module = context.parse(program.content(), program.name());
      Variant variant = build.request().variant();
      Image kept =
          variant == null
              ? ExportList.apply(module, program, options.exports())
              : program.withSymbols(
                  program.kernels().stream()
                      .filter(kernel -> kernel.name().equals(variant.kernel()))
                      .toList(),
                  program.imports(),
                  List.of());
      if (target.family() == Target.Family.PORTABLE) {
        return kept.convertedTo(
            wanted,
            wanted.equals(ImageKind.TARGET_IR)
                ? Bytes.utf8(module.toString())
                : module.toBitcode());
      }
      if (ShaderAbi.isFor(target)) {
        // The machine only runs the user's own passes.
        var stages =
            new Stages(module, TargetMachine.create(context, Target.parse("spirv64"), 0), build);
        return kept.convertedTo(wanted, ShaderSource.of(kept, target, stages));
      }
      TargetMachine machine =
          TargetMachine.create(context, target, Math.min(options.optimization(), 2));
      adopt(machine, module, program.name(), target);
      var stages = new Stages(module, machine, build);
      IrModule lowered =
          switch (target.family()) {
            case CPU -> new CpuLowering(kept, target, stages).run();
            case SPIRV -> SpirvLowering.run(stages);
            default -> new GpuLowering(kept.kernels(), target, stages).run();
          };
      if (variant == null && options.prefix().isPresent()) {
        kept = Registry.add(lowered, kept, options.prefix().get());
      }
      var manifest = Manifest.of(forTheRecord(target), kept);
      Bytes code =
          stages.timed(
              "code generation", () -> new Emitter(lowered, machine, manifest, build).emit(wanted));
      return kept.convertedTo(wanted, code).withTarget(manifest.target());
    }
  }

  /**
   * Portable IR has sizes folded in, so a target that lays out a struct in another way would
   * misread it.
   */
  private static void adopt(TargetMachine machine, IrModule module, String name, Target target) {
    Map<Type, Long> sizes = new HashMap<>();
    module
        .functions()
        .forEach(
            function ->
                function.instructions(Opcode.ELEMENT_POINTER).stream()
                    .map(Value::indexedType)
                    .filter(Type::isStruct)
                    .forEach(struct -> sizes.put(struct, module.layout().size(struct))));
    boolean portable = module.triple().startsWith("spir");
    machine.adopt(module);
    sizes.forEach(
        (struct, size) -> {
          if (portable && module.layout().size(struct) != size) {
            throw ErrorCode.UNSUPPORTED.error(
                name
                    + ": "
                    + target.triple()
                    + " does not lay out "
                    + struct
                    + " as OpenCL C does; pad the struct to its members' alignment");
          }
        });
  }

  /** A CPU is recorded by the features that it has, which is what a loader must check. */
  private static Target forTheRecord(Target target) {
    return target.family() != Target.Family.CPU
        ? target
        : new Target(
            target.triple(),
            target.cpu(),
            Features.enabled(target).stream().map(feature -> "+" + feature).collect(joining(",")));
  }
}
