package dev.gantry.llvm.mlir;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the {@code gpu.func}s of a module as ordinary functions, which MLIR 19 has no pass for.
 * It works on the text as {@code mlir-opt} prints it, with each operation's head on one line.
 */
final class GpuModule {
  private static final Pattern HEAD =
      Pattern.compile(
          "(?m)^ *gpu\\.func @([\\w$.]+)\\((.*?)\\)( -> .*?)?(?: workgroup\\((.*?)\\))?(?: private\\((.*?)\\))?( kernel)?(?: attributes \\{.*})? \\{$");
  private static final Pattern ARGUMENT =
      Pattern.compile("(%\\w+) ?: (\\w+(?:<(?:[^<>]|<[^<>]*>)*>)?)");
  private static final Pattern MODULE =
      Pattern.compile("(?ms)^( *)gpu\\.module @[^\\n]*\\{\\n(.*?)^\\1}[^\\n]*$");
  private static final Pattern IN_DEFAULT_SPACE =
      Pattern.compile("memref<([^<>,]*(?:<[^<>]*>)?(?:, strided<[^<>]*>)?)>");

  private final Image source;
  private final String rewritten;
  private final List<MlirKernel> kernels = new ArrayList<>();

  GpuModule(Image source, String printed) {
    this.source = source;
    rewritten =
        MODULE
            .matcher(printed)
            .replaceAll(module -> Matcher.quoteReplacement(rewrite(module.group())));
  }

  /** Moves the content of each {@code gpu.module} up a level, where it will be translated. */
  static String unwrapped(String printed) {
    return MODULE
        .matcher(printed)
        .replaceAll("$2")
        .replace("gpu.container_module", "gantry.unwrapped");
  }

  String withPlainFunctions() {
    return rewritten;
  }

  /** Returns the LLVM IR of the kernels, which call the translated functions. */
  String entryPoints() {
    return kernels.stream().map(MlirKernel::toIr).collect(joining());
  }

  private String rewrite(String module) {
    // Without private memory, a memref in no stated space can only be global.
    boolean allGlobal = !module.contains("memref.alloca") && !module.contains(" private(");
    String numbered =
        (allGlobal ? IN_DEFAULT_SPACE.matcher(module).replaceAll("memref<$1, 1>") : module)
            .replace("#gpu.address_space<global>", "1")
            .replace("#gpu.address_space<workgroup>", "3")
            .replace(", #gpu.address_space<private>", "");
    return HEAD.matcher(numbered)
        .replaceAll(head -> Matcher.quoteReplacement(plainHead(head)))
        .replace("gpu.return", "func.return");
  }

  private String plainHead(MatchResult head) {
    String name = head.group(1);
    boolean kernel = head.group(6) != null;
    if (kernel) {
      kernels.add(
          new MlirKernel(
              source.name(),
              name,
              namesInSource(name),
              arguments(head.group(2)).stream().map(argument -> argument.group(2)).toList()));
    }
    var before = new StringBuilder();
    var inside = new StringBuilder();
    for (MatchResult shared : arguments(head.group(4))) {
      String global = "@" + name + "." + shared.group(1).substring(1);
      before
          .append("memref.global \"private\" ")
          .append(global)
          .append(" : ")
          .append(shared.group(2))
          .append(" = uninitialized\n");
      inside
          .append('\n')
          .append(shared.group(1))
          .append(" = memref.get_global ")
          .append(global)
          .append(" : ")
          .append(shared.group(2));
    }
    arguments(head.group(5))
        .forEach(
            own ->
                inside
                    .append('\n')
                    .append(own.group(1))
                    .append(" = memref.alloca() : ")
                    .append(own.group(2)));
    return before
        + "func.func @"
        + (kernel ? MlirKernel.bodyOf(name) : name)
        + "("
        + head.group(2)
        + ")"
        + Objects.toString(head.group(3), "")
        + (kernel ? " attributes {llvm.linkage = #llvm.linkage<internal>}" : "")
        + " {"
        + inside;
  }

  /** {@code mlir-opt} prints arguments by number. */
  private List<String> namesInSource(String function) {
    return Pattern.compile("gpu\\.func\\s+@" + Pattern.quote(function) + "\\s*\\(([^)]*)")
        .matcher(source.content().text())
        .results()
        .limit(1)
        .flatMap(head -> Pattern.compile("%(\\w+)\\s*:").matcher(head.group(1)).results())
        .map(argument -> argument.group(1))
        .toList();
  }

  private static List<MatchResult> arguments(@Nullable String list) {
    return ARGUMENT.matcher(Objects.toString(list, "")).results().toList();
  }
}
