package dev.gantry.llvm.mlir;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.ToolRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compiles host functions and {@code gpu.func} kernels. */
public final class MlirFrontEnd extends LlvmStep implements FrontEnd {
  private static final String DEFAULT_PIPELINE =
      "builtin.module(convert-linalg-to-loops,expand-strided-metadata,convert-vector-to-scf,lower-affine,convert-scf-to-cf,arith-expand,"
          + "convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,"
          + "convert-index-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)";

  private static final String OPTIMIZER = "mlir-opt";
  private static final String TRANSLATOR = "mlir-translate";
  private static final String INPUT = "input.mlir";
  private static final String OUTPUT = "output";

  private final ToolRunner tools;

  @Inject
  MlirFrontEnd(ToolRunner tools) {
    super("mlir", Set.of(ImageKind.MLIR), ImageKind.LLVM_IR);
    this.tools = tools;
  }

  @Override
  public String version() {
    return super.version()
        + ToolRunner.versionOf(find(OPTIMIZER))
        + ToolRunner.versionOf(find(TRANSLATOR));
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    if (find(OPTIMIZER).isEmpty() || find(TRANSLATOR).isEmpty()) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          source.name()
              + ": MLIR input needs "
              + OPTIMIZER
              + " and "
              + TRANSLATOR
              + ", version 19 or 20; install them (on Debian, mlir-19-tools), or set GANTRY_MLIR_OPT and GANTRY_MLIR_TRANSLATE");
    }
    String text = source.content().text();
    String kernels = "";
    if (text.contains("gpu.")) {
      var module =
          new GpuModule(
              source, run(OPTIMIZER, List.of("--mlir-print-local-scope"), text, source, context));
      text =
          GpuModule.unwrapped(
              run(
                  OPTIMIZER,
                  List.of("--pass-pipeline=builtin.module(gpu.module(convert-gpu-to-llvm-spv))"),
                  module.withPlainFunctions(),
                  source,
                  context));
      kernels = module.entryPoints();
    }
    String lowered =
        run(
            OPTIMIZER,
            List.of(
                "--pass-pipeline="
                    + context.request().options().mlirPipeline().orElse(DEFAULT_PIPELINE)),
            text,
            source,
            context);
    String ir = run(TRANSLATOR, List.of("--mlir-to-llvmir"), lowered, source, context) + kernels;
    context.dump("translated", () -> ir);
    return source.convertedTo(produces(), Bytes.utf8(ir));
  }

  private String run(
      String tool, List<String> options, String input, Image source, BuildContext context) {
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                find(tool).orElseThrow(),
                Stream.concat(options.stream(), Stream.of(INPUT, "-o", OUTPUT)).toList(),
                Map.of(INPUT, Bytes.utf8(input)),
                Set.of(OUTPUT),
                context.request().options().timeLimit()));
    boolean original = input.equals(source.content().text());
    String diagnostics =
        result
            .diagnostics()
            .strip()
            .replace(INPUT, source.name() + (original ? "" : " (partly lowered)"));
    if (result.exitStatus() != 0) {
      throw (result.exitStatus() == 1 ? ErrorCode.COMPILE_FAILED : ErrorCode.COMPILER_CRASHED)
          .error(tool + " failed on " + source.name() + ":\n" + diagnostics);
    }
    if (!diagnostics.isEmpty()) {
      context.warn(diagnostics);
    }
    return result.output(OUTPUT).text();
  }

  /**
   * Later versions write IR that this LLVM cannot read, so those that are known to work come first.
   */
  private Optional<Path> find(String tool) {
    return tools.find(tool, List.of(tool + "-20", tool + "-19"), List.of());
  }
}
