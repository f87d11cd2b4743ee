package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Header;
import dev.gantry.ports.ToolRunner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs clang on one source, and reports its diagnostics and the headers that it read. */
final class Clang {
  private static final String INPUT = ".gantry-input";
  private static final String OUTPUT = ".gantry-output.bc";
  private static final String HEADER_LIST = ".gantry-headers.txt";

  private final ToolRunner tools;
  private final CompileWorkers workers;

  @Inject
  Clang(ToolRunner tools, CompileWorkers workers) {
    this.tools = tools;
    this.workers = workers;
  }

  /** Returns the options of clang's own front end that list the headers. */
  static List<String> headerListing() {
    return List.of("-header-include-file", HEADER_LIST, "-sys-header-deps");
  }

  /** Takes the arguments that select the language and the target, and returns bitcode. */
  Image compile(Image source, List<String> language, Set<Header> offered, BuildContext context) {
    workers.warmUp();
    BuildOptions options = context.request().options();
    var includes = new Includes(source, options);
    List<String> arguments = new ArrayList<>(language);
    options.defines().forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    arguments.addAll(includes.arguments());
    arguments.addAll(List.of("-fdebug-compilation-dir=.", "-o", OUTPUT, INPUT));
    Map<String, Bytes> files = new HashMap<>(Map.of(INPUT, underItsOwnName(source)));
    offered.forEach(header -> files.put(header.name(), header.content()));
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                Toolchain.clang(),
                arguments,
                files,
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
    return source.convertedTo(ImageKind.BITCODE, result.output(OUTPUT));
  }

  /** clang reads a copy, so a line marker makes diagnostics and line tables name the original. */
  private static Bytes underItsOwnName(Image source) {
    var marker = new StringBuilder("#line 1 \"");
    source
        .name()
        .chars()
        .forEach(
            c -> marker.append(c == '"' || c == '\\' ? "\\" : "").append((char) Math.max(c, ' ')));
    return Bytes.utf8(marker + "\"\n").concat(source.content());
  }
}
