package dev.gantry.llvm.lld;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.ObjectLinker;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.ToolRunner;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs lld on some objects, and reports its errors in terms of the files that they came from. */
final class Lld {
  static final String OUTPUT = ObjectLinker.OUTPUT;

  private static final Pattern OBJECT = Pattern.compile("gantry-object-(\\d+)\\.o");

  private final ToolRunner tools;

  @Inject
  Lld(ToolRunner tools) {
    this.tools = tools;
  }

  /** Takes the options to put before the objects, and the libraries to put after them. */
  Image link(
      List<Image> objects,
      List<String> options,
      List<String> libraries,
      Map<String, Bytes> scripts,
      ImageKind kind,
      BuildContext context) {
    Map<String, Bytes> files = new LinkedHashMap<>();
    PostProcessor.atLeastOne(objects)
        .forEach(object -> files.put("gantry-object-" + files.size() + ".o", object.content()));
    List<String> arguments =
        Stream.of(options, files.keySet(), libraries).flatMap(Collection::stream).toList();
    files.putAll(scripts);
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                Toolchain.lld(),
                arguments,
                files,
                Set.of(OUTPUT),
                context.request().options().timeLimit()));
    String diagnostics =
        OBJECT
            .matcher(result.diagnostics().strip())
            .replaceAll(
                file ->
                    Matcher.quoteReplacement(objects.get(Integer.parseInt(file.group(1))).name()));
    if (result.exitStatus() != 0) {
      throw ErrorCode.LINK_FAILED.error(
          "cannot link " + Image.names(objects) + ":\n" + diagnostics);
    }
    if (!diagnostics.isEmpty()) {
      context.warn(diagnostics);
    }
    return Image.linking(objects, kind, result.output(OUTPUT));
  }
}
