package dev.gantry.llvm.lower;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.CodeGenerator;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Compiles one variant of a kernel to an object file for this machine, in a worker. */
public final class CpuCodeGenerator implements CodeGenerator {
  private final CompileWorkers workers;

  /** Where the processor cannot be told without LLVM, nothing is reused from another run. */
  private final String processor =
      Fingerprints.processor().orElseGet(() -> UUID.randomUUID().toString());

  @Inject
  CpuCodeGenerator(CompileWorkers workers) {
    this.workers = workers;
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public String version() {
    return Fingerprints.build() + processor;
  }

  @Override
  public boolean supports(Target target) {
    return target.isHost();
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.LINKED_BITCODE);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.OBJECT;
  }

  @Override
  public Image generate(Image program, BuildContext context) {
    return workers.run(CpuTask.class, List.of(program), context);
  }
}
