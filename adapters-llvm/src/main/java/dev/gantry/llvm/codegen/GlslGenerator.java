package dev.gantry.llvm.codegen;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.shader.ShaderSource;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.CodeGenerator;
import java.util.List;
import java.util.Set;

/** Writes a program as a compute shader, in a worker. */
public final class GlslGenerator extends LlvmStep implements CodeGenerator {
  private final CompileWorkers workers;

  @Inject
  GlslGenerator(CompileWorkers workers) {
    super("generate-glsl", Set.of(ImageKind.LINKED_BITCODE), ImageKind.GLSL);
    this.workers = workers;
  }

  @Override
  public boolean supports(Target target) {
    return ShaderAbi.isFor(target);
  }

  @Override
  public Image generate(Image program, BuildContext context) {
    Image kernels =
        workers.run(
            CodeGenerationTask.class,
            List.of(program.withTarget(context.request().target())),
            produces(),
            context);
    return kernels.convertedTo(produces(), ShaderSource.prelude().concat(kernels.content()));
  }
}
