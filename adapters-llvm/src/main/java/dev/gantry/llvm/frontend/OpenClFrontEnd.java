package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.ToolRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compiles OpenCL C to portable IR. */
public final class OpenClFrontEnd implements FrontEnd {
  private static final String INPUT = ".gantry-input.cl";
  private static final String OUTPUT = ".gantry-output.bc";
  private static final String HEADER_LIST = ".gantry-headers.txt";

  private static final List<String> FIXED_ARGUMENTS =
      List.of(
          "-cc1",
          "-triple",
          PortableIr.TRIPLE,
          "-x",
          "cl",
          "-emit-llvm-bc",
          "-finclude-default-header",
          "-fdeclare-opencl-builtins",
          "-cl-kernel-arg-info",
          "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_generic_address_space,+cl_khr_byte_addressable_store"
              + ",+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics"
              + ",+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics"
              + ",+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_clang_storage_class_specifiers",
          // Optimisation comes later, for a target. Here it only selects the form of the IR.
          "-O2",
          "-disable-llvm-passes",
          "-ffp-contract=on",
          "-fno-builtin",
          // Kernels often read memory as another type, and rely on loops that never end by the
          // book.
          "-relaxed-aliasing",
          "-fno-finite-loops",
          "-fno-delete-null-pointer-checks",
          "-no-enable-noundef-analysis",
          // An inline function with no other definition must still link.
          "-fgnu89-inline",
          "-debug-info-kind=line-tables-only",
          "-fdebug-compilation-dir=.",
          "-ferror-limit",
          "20",
          "-Wno-error=incompatible-pointer-types",
          "-Wno-error=int-conversion",
          "-header-include-file",
          HEADER_LIST,
          "-o",
          OUTPUT,
          INPUT);

  private final ToolRunner tools;
  private final CompileWorkers workers;

  @Inject
  OpenClFrontEnd(ToolRunner tools, CompileWorkers workers) {
    this.tools = tools;
    this.workers = workers;
  }

  @Override
  public String name() {
    return "clang";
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
    return Set.of(ImageKind.OPENCL_C);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.BITCODE;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    workers.warmUp();
    BuildOptions options = context.request().options();
    var includes = new Includes(source, options);
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                Toolchain.clang(),
                arguments(includes, options),
                Map.of(INPUT, underItsOwnName(source)),
                Set.of(OUTPUT, HEADER_LIST),
                options.timeLimit()));
    String diagnostics = result.diagnostics().strip();
    if (result.exitStatus() == 1) {
      throw ErrorCode.COMPILE_FAILED.error(diagnostics);
    }
    if (result.exitStatus() != 0) {
      throw ErrorCode.COMPILER_CRASHED.error(
          source.name()
              + ": clang ended with status "
              + result.exitStatus()
              + "\n"
              + diagnostics.lines().limit(5).collect(joining("\n")));
    }
    if (!diagnostics.isEmpty()) {
      context.warn(diagnostics);
    }
    includes.report(result.outputs().getOrDefault(HEADER_LIST, Bytes.EMPTY).text(), context);
    return source.convertedTo(produces(), result.output(OUTPUT));
  }

  private static List<String> arguments(Includes includes, BuildOptions options) {
    List<String> arguments = new ArrayList<>(FIXED_ARGUMENTS);
    arguments.addAll(
        List.of(
            "-cl-std=" + options.standard(), "-internal-isystem", Toolchain.headers().toString()));
    if (options.fastMath()) {
      arguments.add("-cl-fast-relaxed-math");
    }
    options.defines().forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    arguments.addAll(includes.arguments());
    return arguments;
  }

  /** clang reads a copy, so a line marker makes diagnostics and line tables name the original. */
  private static Bytes underItsOwnName(Image source) {
    var marker = new StringBuilder("#line 1 \"");
    for (char c : source.name().toCharArray()) {
      marker.append(c == '"' || c == '\\' ? "\\" + c : c < ' ' ? " " : String.valueOf(c));
    }
    return Bytes.utf8(marker + "\"\n").concat(source.content());
  }
}
