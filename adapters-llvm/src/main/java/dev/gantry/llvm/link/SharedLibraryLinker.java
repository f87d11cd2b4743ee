package dev.gantry.llvm.link;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.ToolRunner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Links host objects into a shared library with lld, so that running them needs no LLVM. */
public final class SharedLibraryLinker implements PostProcessor {
  private static final String OUTPUT = "kernels.lib";

  private final ToolRunner tools;

  @Inject
  SharedLibraryLinker(ToolRunner tools) {
    this.tools = tools;
  }

  @Override
  public String name() {
    return "lld";
  }

  @Override
  public String version() {
    return Fingerprints.build();
  }

  @Override
  public boolean supports(Target target) {
    return target.isHost();
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.OBJECT);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.SHARED_LIBRARY;
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    Map<String, Bytes> objects = new LinkedHashMap<>();
    binaries.forEach(binary -> objects.put(objects.size() + ".o", binary.content()));
    List<String> arguments =
        Stream.concat(platformArguments().stream(), objects.keySet().stream()).toList();
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                Toolchain.lld(),
                arguments,
                objects,
                Set.of(OUTPUT),
                context.request().options().timeLimit()));
    if (result.exitStatus() != 0) {
      throw ErrorCode.LINK_FAILED.error(
          "cannot link " + Image.names(binaries) + ":\n" + result.diagnostics().strip());
    }
    return Image.joining(binaries, produces(), result.output(OUTPUT));
  }

  /**
   * The code generator may call the C library, as for {@code memset}; the process supplies that.
   */
  private static List<String> platformArguments() {
    return switch (Platform.current()) {
      case LINUX ->
          List.of(
              "-flavor", "gnu", "-shared", "-Bsymbolic", "-z", "now", "--threads=1", "-o", OUTPUT);
      case MACOS ->
          List.of(
              "-flavor",
              "darwin",
              "-dylib",
              "-arch",
              Platform.architecture(),
              "-platform_version",
              "macos",
              "11.0",
              "11.0",
              "-undefined",
              "dynamic_lookup",
              "-o",
              OUTPUT);
      case WINDOWS ->
          List.of(
              "-flavor",
              "link",
              "/dll",
              "/noentry",
              "/nodefaultlib",
              "/noimplib",
              "/out:" + OUTPUT);
    };
  }
}
