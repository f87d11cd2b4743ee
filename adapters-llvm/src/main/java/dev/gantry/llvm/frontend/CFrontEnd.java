package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compiles C for the real target, since portable IR would not follow its calling convention. */
public final class CFrontEnd extends LlvmStep implements FrontEnd {
  private final Clang clang;
  private final LlvmTargets targets;
  private final Set<Header> headers;

  @Inject
  CFrontEnd(Clang clang, LlvmTargets targets, Set<Header> headers) {
    super("clang-c", Set.of(ImageKind.C), ImageKind.BITCODE);
    this.clang = clang;
    this.targets = targets;
    this.headers = headers;
  }

  @Override
  public String version() {
    return super.version()
        + Fingerprints.processorOrRun()
        + headers.stream()
            .map(header -> header.name() + header.content().digest())
            .collect(joining());
  }

  @Override
  public boolean supports(Target target) {
    return target.family() != Target.Family.OTHER;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    Target target = targets.resolve(context.request().target());
    List<String> forFrontEnd = new ArrayList<>(Clang.headerListing());
    forFrontEnd.add("-disable-llvm-passes");
    forFrontEnd.addAll(LlvmTargets.clangArguments(target));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--target=" + target.triple(),
                "-c",
                "-emit-llvm",
                "-O2",
                "-nogpulib",
                "-nogpuinc",
                "-Qunused-arguments",
                // The debug information has the types of parameters, as the IR does not.
                "-g",
                "-isystem",
                ".",
                "-fno-discard-value-names",
                "-fno-stack-protector",
                "-resource-dir",
                Toolchain.resourceFolder().toString(),
                "-x",
                "c"));
    forFrontEnd.forEach(argument -> arguments.addAll(List.of("-Xclang", argument)));
    if (target.family() == Target.Family.CPU && !target.triple().contains("windows")) {
      arguments.add("-fPIC");
    }
    if (context.request().options().fastMath()) {
      arguments.add("-ffast-math");
    }
    return clang.compile(source, arguments, headers, context);
  }
}
