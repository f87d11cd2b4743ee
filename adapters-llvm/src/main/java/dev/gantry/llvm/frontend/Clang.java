package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.process.ChildProcess;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Header;
import dev.gantry.ports.ToolRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs clang on one source, and reports its diagnostics and the headers that it read. */
final class Clang {
  /** What starts the line that clang prints for each header, before the bitcode. */
  private static final String HEADER_NOTE = "Note: including file:";

  private final ClangProcesses processes;
  private final CompileWorkers workers;

  @Inject
  Clang(ClangProcesses processes, CompileWorkers workers) {
    this.processes = processes;
    this.workers = workers;
  }

  /** Returns the options of clang's own front end that list the headers. */
  static List<String> headerListing() {
    return List.of("--show-includes", "-sys-header-deps");
  }

  /** Takes the arguments that select the language and the target, and returns bitcode. */
  Image compile(Image source, List<String> language, Set<Header> offered, BuildContext context) {
    workers.warmUp();
    BuildOptions options = context.request().options();
    var includes = new Includes(source, options);
    List<String> arguments = new ArrayList<>(language);
    options.defines().forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    arguments.addAll(includes.arguments());
    arguments.addAll(List.of("-fdebug-compilation-dir=.", "-o", "-", "-"));
    ToolRunner.Result result =
        processes.run(
            arguments, Toolchain.folderOf(offered), underItsOwnName(source), options.timeLimit());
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
              + ChildProcess.explainCrash(diagnostics).lines().limit(5).collect(joining("\n")));
    }
    if (!diagnostics.isEmpty()) {
      context.warn(diagnostics);
    }
    Bytes output = result.output(ToolRunner.Filter.OUTPUT);
    int notes = lengthOfNotes(output.latin1());
    includes.report(
        output
            .slice(0, notes)
            .text()
            .lines()
            .map(note -> note.substring(HEADER_NOTE.length()).stripLeading())
            .toList(),
        context);
    return source.convertedTo(ImageKind.BITCODE, output.slice(notes, output.size()));
  }

  private static int lengthOfNotes(String output) {
    int end = 0;
    while (output.startsWith(HEADER_NOTE, end)) {
      end = output.indexOf('\n', end) + 1;
    }
    return end;
  }

  /** clang reads a pipe, so a line marker makes diagnostics and line tables name the original. */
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
