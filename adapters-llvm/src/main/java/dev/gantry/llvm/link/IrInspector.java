package dev.gantry.llvm.link;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.llvm.builtins.Manifests;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the target, the kernels and the symbols of IR for any machine, in a worker. */
public final class IrInspector implements Inspector {
  /** The part that runs in the worker. */
  public static final class Task implements WorkerTask {
    @Override
    public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
      Image input = inputs.getFirst();
      try (var context = new Context()) {
        IrModule module = IrInput.read(context, input);
        var symbols = new SymbolTable();
        symbols.add(module, input.name());
        List<Manifest> manifests = Manifests.takeFrom(module, input.name());
        List<KernelSignature> kernels =
            Manifests.overriding(Signatures.of(module, Signatures.parameters(module)), manifests);
        Image image =
            input.withSymbols(
                kernels, symbols.undefinedIn(module, false), ExportedSymbols.of(module, kernels));
        return module.triple().isEmpty()
            ? image
            : image.withTarget(
                manifests.stream()
                    .map(Manifest::target)
                    .findFirst()
                    .orElse(new Target(module.triple(), "", "")));
      }
    }
  }

  private final CompileWorkers workers;

  @Inject
  IrInspector(CompileWorkers workers) {
    this.workers = workers;
  }

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    return Optional.of(image)
        .filter(_ -> Set.of(ImageKind.LLVM_IR, ImageKind.BITCODE).contains(image.kind()))
        .map(
            _ ->
                Inspection.of(
                    workers.run(Task.class, List.of(image), image.kind(), context), Map.of()));
  }
}
