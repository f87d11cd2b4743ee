package dev.gantry.cli;

import dev.gantry.data.DataFormat;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelNames;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that compiles. */
final class BuildFlags {
  @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro.")
  List<String> defines = new ArrayList<>();

  @Option(names = "-I", paramLabel = "DIR", description = "Search a folder for headers.")
  List<Path> includes = new ArrayList<>();

  @Option(
      names = "-O",
      paramLabel = "0..3",
      description = "Set the optimisation level, as in -O2. Default: 3.")
  int optimization = 3;

  @Option(
      names = "--std",
      paramLabel = "VERSION",
      description = "CL1.2 (the default), CL2.0 or CL3.0.")
  String standard = BuildOptions.defaults().standard().toString();

  @Option(
      names = "--instantiate",
      paramLabel = "KERNEL",
      description = "Instantiate a CUDA C kernel template, as in 'reduce<float, 256>'.")
  List<String> instances = new ArrayList<>();

  @Option(
      names = "--fast-math",
      description = "Reorder floating-point arithmetic; assume no NaN or infinity.")
  boolean fastMath;

  @Option(names = "--unchecked", description = "Leave out the bounds checks.")
  boolean unchecked;

  @Option(
      names = "--vector-width",
      paramLabel = "N",
      description =
          "Run N work-items at once on the CPU; 1 is scalar. Default: chosen for the kernel.")
  int vectorWidth;

  @Option(
      names = "--vector-rows",
      paramLabel = "N",
      description = "Run vectors from N rows of the range together on the CPU: 1, 2, 4 or 8.")
  int vectorRows;

  @Option(
      names = "--passes",
      paramLabel = "PIPELINE",
      description = "Replace the optimisation passes, in the syntax of LLVM's opt.")
  @Nullable String passes;

  @Option(
      names = "--mlir-pipeline",
      paramLabel = "PIPELINE",
      description = "Replace the passes that lower MLIR, in the syntax of mlir-opt.")
  @Nullable String mlirPipeline;

  @Option(
      names = {"-l", "--library"},
      paramLabel = "LIB",
      description = "Link with a native library: a path, or a name such as z.")
  List<String> libraries = new ArrayList<>();

  @Option(names = "-L", paramLabel = "DIR", description = "Search a folder for libraries.")
  List<Path> libraryDirectories = new ArrayList<>();

  @Option(
      names = "--dump-ir",
      paramLabel = "DIR",
      description = "Write the IR after each stage, and the assembly.")
  @Nullable Path dumpDirectory;

  @Option(names = "--timings", description = "Print the time of each build step.")
  boolean timings;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print the build log, which says how kernels were vectorised.")
  boolean verbose;

  @Option(names = "--no-cache", description = "Neither read nor write the cache of compiled code.")
  boolean noCache;

  @Option(
      names = "--build-timeout",
      paramLabel = "SECONDS",
      converter = Seconds.class,
      description = "Stop a build step that takes longer. Default: 120.")
  @Nullable Duration timeLimit;

  BuildOptions toOptions() {
    BuildOptions options =
        BuildOptions.defaults()
            .withOptimization(optimization)
            .withStandard(standard())
            .withFastMath(fastMath)
            .withBoundsChecks(!unchecked)
            .withVectorWidth(vectorWidth)
            .withVectorRows(vectorRows)
            .withCache(!noCache);
    for (String define : defines) {
      String[] parts = define.split("=", 2);
      options = options.withDefine(parts[0], parts.length > 1 ? parts[1] : "1");
    }
    options =
        options
            .withEach(includes, BuildOptions::withIncludeDirectory)
            .withEach(instances, BuildOptions::withInstance)
            .withEach(libraries, BuildOptions::withLibrary)
            .withEach(libraryDirectories, BuildOptions::withLibraryDirectory);
    options = mlirPipeline == null ? options : options.withMlirPipeline(mlirPipeline);
    options = timeLimit == null ? options : options.withTimeLimit(timeLimit);
    options = passes == null ? options : options.withPasses(passes);
    return dumpDirectory == null ? options : options.withDumpDirectory(dumpDirectory);
  }

  /**
   * Returns options under which a kernel exists, even if it is an instance that no file asks for.
   */
  BuildOptions toOptionsFor(@Nullable String kernel) {
    return kernel != null && KernelNames.isInstance(kernel)
        ? toOptions().withInstance(kernel)
        : toOptions();
  }

  /** Returns those of the libraries that are given as files. */
  Stream<Path> libraryFiles() {
    return libraries.stream().map(DataFormat::path).filter(Files::exists);
  }

  /** Prints the parts of a report that were asked for. */
  void print(BuildReport report, PrintWriter err) {
    if (verbose) {
      report.log().forEach(err::println);
    }
    if (timings) {
      report
          .timings()
          .forEach(
              timing ->
                  err.printf(
                      Locale.ROOT,
                      "%-22s %8.1f ms%n",
                      timing.stage(),
                      timing.elapsed().toNanos() / 1e6));
    }
  }

  private BuildOptions.Standard standard() {
    return Arrays.stream(BuildOptions.Standard.values())
        .filter(known -> known.toString().equalsIgnoreCase(standard))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "--std takes CL1.2, CL2.0 or CL3.0, not '" + standard + "'"));
  }
}
