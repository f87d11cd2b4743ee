package dev.gantry.llvm.link;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.BuiltinLinker;
import dev.gantry.llvm.builtins.Manifests;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.group.GroupFunctions;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.supply.SuppliedParameters;
import dev.gantry.llvm.transform.AddressSpaces;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Verifies and merges the inputs, adds builtins, and reads the kernels' signatures. Portable inputs
 * are merged first and given the target's address spaces, and then those written for the target.
 */
public final class LinkTask implements WorkerTask {
  @Override
  public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
    Target target = build.request().target();
    try (var context = new Context()) {
      var symbols = new SymbolTable();
      var libraries = new RuntimeLibraries();
      Map<String, List<Parameter>> parameters = new HashMap<>();
      List<Manifest> lowered = new ArrayList<>();
      Map<Boolean, List<IrModule>> byPortability =
          Map.of(true, new ArrayList<>(), false, new ArrayList<>());
      for (Image input : inputs) {
        IrModule module = IrInput.read(context, input);
        boolean portable = IrInput.isPortable(module, input.name(), target);
        MathCalls.useBuiltins(module, target);
        libraries.add(input, module);
        symbols.add(module, input.name());
        parameters.putAll(
            inputs.size() == 1 ? Signatures.parameters(module) : parametersAlone(input));
        lowered.addAll(Manifests.takeFrom(module, input.name()));
        requireNonNull(byPortability.get(portable)).add(module);
      }
      IrModule merged = PortableIr.newModule(context, "program", target.pointerBits());
      requireNonNull(byPortability.get(true)).forEach(merged::link);
      if (BuiltinLibrary.isLinkedFor(target)) {
        SuppliedParameters.add(merged, target, unitOf(inputs), parameters);
      }
      IrModule program = complete(merged, requireNonNull(byPortability.get(false)), target);
      build.dump("linked", program::toString);
      libraries.hideIn(program);
      List<KernelSignature> kernels =
          Manifests.overriding(Signatures.of(program, parameters), lowered);
      Image linked =
          Image.of(RuntimeLibraries.nameOfProgram(inputs), wanted, program.toBitcode())
              .withSymbols(
                  kernels,
                  symbols.undefinedIn(program, BuiltinLibrary.isLinkedFor(target)),
                  Manifest.retyped(ExportedSymbols.of(program, kernels), lowered));
      return lowered.stream()
          .map(Manifest::target)
          .filter(built -> built.family() == Target.Family.CPU)
          .findFirst()
          .map(linked::withTarget)
          .orElse(linked);
    }
  }

  private static String unitOf(List<Image> inputs) {
    return Integer.toHexString(inputs.stream().map(Image::content).toList().hashCode());
  }

  private static IrModule complete(IrModule merged, List<IrModule> forTarget, Target target) {
    if (BuiltinLibrary.isLinkedFor(target)) {
      forTarget.forEach(module -> BuiltinLibrary.declareNeedsOf(module, merged));
      BuiltinLinker.link(merged, target);
      SpaceQueries.answer(merged);
    }
    GroupFunctions.link(merged, target);
    IrModule program = target.isGpu() ? AddressSpaces.forGpu(merged, target) : merged;
    for (IrModule module : forTarget) {
      program.retarget(module.triple(), module.layoutText());
      program.link(module);
    }
    return program;
  }

  /** A struct is found by name, and a shared context renames those that an earlier file has too. */
  private static Map<String, List<Parameter>> parametersAlone(Image input) {
    try (var context = new Context()) {
      return Signatures.parameters(IrInput.read(context, input));
    }
  }
}
