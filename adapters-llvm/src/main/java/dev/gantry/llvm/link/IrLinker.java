package dev.gantry.llvm.link;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Linker;
import java.util.List;
import java.util.Set;

/** Merges IR files and the builtins that they use, in a worker. */
public final class IrLinker extends LlvmStep implements Linker {
  private final CompileWorkers workers;

  @Inject
  IrLinker(CompileWorkers workers) {
    super(
        "link",
        Set.of(ImageKind.LLVM_IR, ImageKind.BITCODE, ImageKind.RUNTIME_LIBRARY),
        ImageKind.LINKED_BITCODE);
    this.workers = workers;
  }

  @Override
  public Image link(List<Image> inputs, BuildContext context) {
    return workers.run(LinkTask.class, inputs, produces(), context);
  }
}
