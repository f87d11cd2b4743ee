package dev.gantry.llvm.codegen;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.CodeGenerator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Generates code in a worker. There is a step for each kind of output, so that a route can end at
 * any.
 */
public abstract class LlvmCodeGenerator extends LlvmStep implements CodeGenerator {
  private static final Set<Target.Family> EVERY_FAMILY =
      EnumSet.complementOf(EnumSet.of(Target.Family.OTHER));

  private final Set<Target.Family> families;
  private final Services services;

  /** What every one of them needs. */
  record Services(CompileWorkers workers, LlvmTargets targets) {
    @Inject
    Services {}
  }

  private LlvmCodeGenerator(ImageKind output, Set<Target.Family> families, Services services) {
    super("generate-" + output.extension(), Set.of(ImageKind.LINKED_BITCODE), output);
    this.families = families;
    this.services = services;
  }

  @Override
  public final String version() {
    return super.version() + Fingerprints.processorOrRun();
  }

  @Override
  public final boolean supports(Target target) {
    return families.contains(target.family());
  }

  @Override
  public final Image generate(Image program, BuildContext context) {
    Target wanted = context.request().target();
    // The worker knows the host itself, which spares a launch the question.
    Target target =
        wanted.isHost() && wanted.cpu().isEmpty() ? wanted : services.targets().resolve(wanted);
    return services
        .workers()
        .run(CodeGenerationTask.class, List.of(program.withTarget(target)), produces(), context);
  }

  /** Emits an object file. */
  public static final class ToObject extends LlvmCodeGenerator {
    @Inject
    ToObject(Services services) {
      super(ImageKind.OBJECT, Set.of(Target.Family.CPU, Target.Family.AMDGPU), services);
    }
  }

  /** Emits PTX. */
  public static final class ToPtx extends LlvmCodeGenerator {
    @Inject
    ToPtx(Services services) {
      super(ImageKind.PTX, Set.of(Target.Family.NVPTX), services);
    }
  }

  /** Emits SPIR-V for OpenCL. */
  public static final class ToSpirv extends LlvmCodeGenerator {
    @Inject
    ToSpirv(Services services) {
      super(ImageKind.SPIRV, Set.of(Target.Family.SPIRV), services);
    }
  }

  /** Emits assembly. */
  public static final class ToAssembly extends LlvmCodeGenerator {
    @Inject
    ToAssembly(Services services) {
      super(
          ImageKind.ASSEMBLY,
          Set.of(Target.Family.CPU, Target.Family.AMDGPU, Target.Family.NVPTX, Target.Family.SPIRV),
          services);
    }
  }

  /** Emits IR as text. */
  public static final class ToText extends LlvmCodeGenerator {
    @Inject
    ToText(Services services) {
      super(ImageKind.TARGET_IR, EVERY_FAMILY, services);
    }
  }

  /** Emits bitcode. */
  public static final class ToBitcode extends LlvmCodeGenerator {
    @Inject
    ToBitcode(Services services) {
      super(ImageKind.TARGET_BITCODE, EVERY_FAMILY, services);
    }
  }
}
