package dev.gantry.llvm.link;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Linker;
import java.util.List;
import java.util.Set;

/** Merges IR files and the builtins that they use, in a worker. */
public final class IrLinker implements Linker {
  private final CompileWorkers workers;

  @Inject
  IrLinker(CompileWorkers workers) {
    this.workers = workers;
  }

  @Override
  public String name() {
    return "link";
  }

  @Override
  public String version() {
    return Fingerprints.build();
  }

  @Override
  public boolean supports(Target target) {
    return true;
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.LLVM_IR, ImageKind.BITCODE);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.LINKED_BITCODE;
  }

  @Override
  public Image link(List<Image> inputs, BuildContext context) {
    return workers.run(LinkTask.class, inputs, context);
  }
}
