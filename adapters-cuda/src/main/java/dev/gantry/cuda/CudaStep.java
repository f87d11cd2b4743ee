package dev.gantry.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.ToolRunner;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A step that makes a cubin with the CUDA toolkit's programs. */
abstract class CudaStep {
  static final String PTXAS = "ptxas";
  static final String NVLINK = "nvlink";

  private static final String OUTPUT = "output.cubin";

  private final ToolRunner tools;

  CudaStep(ToolRunner tools) {
    this.tools = tools;
  }

  public final String version() {
    return "1 " + ToolRunner.versionOf(find(PTXAS)) + " " + ToolRunner.versionOf(find(NVLINK));
  }

  public final boolean supports(Target target) {
    return target.family() == Target.Family.NVPTX;
  }

  public final Set<ImageKind> accepts() {
    return Set.of(ImageKind.PTX);
  }

  public final ImageKind produces() {
    return ImageKind.CUBIN;
  }

  /**
   * Assembles PTX. Its manifest is a comment, so it is repeated as data, which reaches the cubin.
   */
  final Image assemble(Image ptx, List<String> options, BuildContext context) {
    var text = new StringBuilder(ptx.content().latin1().replace("\0", "")).append('\n');
    for (Manifest manifest : Manifest.findIn(ptx.name(), ptx.content())) {
      String embedded = manifest.format();
      text.append(".weak .global .b8 gantry_manifest_")
          .append(Bytes.utf8(embedded).digest(), 0, 16)
          .append("[")
          .append(embedded.length())
          .append("] = ")
          .append(embedded.chars().mapToObj(String::valueOf).collect(joining(",", "{", "};\n")));
    }
    List<String> arguments =
        Stream.concat(
                options.stream(), Stream.of("-O" + context.request().options().optimization()))
            .toList();
    return run(
        PTXAS,
        arguments,
        List.of(ptx.convertedTo(ImageKind.PTX, Bytes.copyOf(text.toString().getBytes(ISO_8859_1)))),
        context);
  }

  /** Runs a tool on images, and reports its errors under their own names. */
  final Image run(String tool, List<String> options, List<Image> inputs, BuildContext context) {
    Path program =
        find(tool)
            .orElseThrow(
                () ->
                    ErrorCode.TOOL_UNAVAILABLE.error(
                        "making a cubin from "
                            + Image.names(inputs)
                            + " needs "
                            + tool
                            + " of the CUDA toolkit; put it on the PATH, or set CUDA_HOME or"
                            + " GANTRY_"
                            + tool.toUpperCase(Locale.ROOT)
                            + ". The driver loads one PTX file as it is"));
    Map<String, Image> files = new LinkedHashMap<>();
    inputs.forEach(
        input -> files.put("gantry-input-" + files.size() + "." + input.kind().extension(), input));
    List<String> arguments =
        Stream.of(
                options,
                List.of("-arch=" + context.request().target().cpu(), "-o", OUTPUT),
                files.keySet())
            .flatMap(Collection::stream)
            .toList();
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                program,
                arguments,
                files.entrySet().stream()
                    .collect(
                        Collectors.toMap(Map.Entry::getKey, file -> file.getValue().content())),
                Set.of(OUTPUT),
                context.request().options().timeLimit()));
    String diagnostics = result.diagnostics().strip();
    for (var file : files.entrySet()) {
      diagnostics = diagnostics.replace(file.getKey(), file.getValue().name());
    }
    if (result.exitStatus() != 0) {
      throw (tool.equals(NVLINK) ? ErrorCode.LINK_FAILED : ErrorCode.COMPILE_FAILED)
          .error(tool + " failed on " + Image.names(inputs) + ":\n" + diagnostics);
    }
    if (!diagnostics.isEmpty()) {
      context.warn(diagnostics);
    }
    return Image.linking(inputs, ImageKind.CUBIN, result.output(OUTPUT))
        .withTarget(context.request().target());
  }

  private Optional<Path> find(String tool) {
    return tools.find(tool, List.of(), Toolkit.folders("bin"));
  }
}
