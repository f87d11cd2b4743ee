package dev.gantry.metal;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.process.ChildJvm;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderNotes;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.ToolRunner;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns SPIR-V into MSL. SPIRV-Cross trusts its input, so it runs in a process of its own, where a
 * damaged module cannot end the JVM.
 */
final class MslTranslator implements PostProcessor {
  private static final String INPUT = "input.spv";
  private static final String OUTPUT = "output.metal";

  /** These keep each rounding where the kernel has it, whoever compiles the MSL. */
  private static final String EXACT_ARITHMETIC =
      "#pragma METAL fp math_mode(safe)\n#pragma METAL fp contract(off)\n";

  private final ToolRunner tools;

  @Inject
  MslTranslator(ToolRunner tools) {
    this.tools = tools;
  }

  @Override
  public String name() {
    return "spirv-to-msl";
  }

  @Override
  public String version() {
    return classPath().stream()
        .map(file -> ToolRunner.versionOf(Optional.of(file)))
        .collect(joining(" "));
  }

  @Override
  public boolean supports(Target target) {
    return target.equals(Target.METAL);
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.SPIRV);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.MSL;
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    Image spirv = PostProcessor.single(binaries, "link their sources instead");
    ShaderNotes.kernelsOf(spirv)
        .orElse(List.of())
        .forEach(
            kernel ->
                kernel.require(
                    EnumSet.of(ShaderAbi.Feature.BYTES, ShaderAbi.Feature.SHORTS), "Metal"));
    List<String> arguments = new ArrayList<>(ChildJvm.options(classPath()));
    arguments.addAll(
        List.of("-Dorg.lwjgl.system.memoryBackend=ffm", SpirvCross.class.getName(), INPUT, OUTPUT));
    ToolRunner.Result result =
        tools.run(
            new ToolRunner.Invocation(
                ChildJvm.program(),
                arguments,
                Map.of(INPUT, SpirvInput.prepare(spirv)),
                Set.of(OUTPUT),
                context.request().options().timeLimit()));
    if (result.exitStatus() != 0) {
      throw (result.exitStatus() == SpirvCross.REFUSED
              ? ErrorCode.COMPILE_FAILED
              : ErrorCode.COMPILER_CRASHED)
          .error(
              spirv.name()
                  + ": SPIRV-Cross cannot turn it into MSL; check it with spirv-val\n"
                  + result.diagnostics().strip());
    }
    return spirv
        .convertedTo(
            ImageKind.MSL,
            Bytes.utf8(
                EXACT_ARITHMETIC
                    + result.output(OUTPUT).text()
                    + ShaderNotes.asComments(ShaderNotes.in(spirv.content()))))
        .withTarget(Target.METAL);
  }

  /** LWJGL's native jars have no class to find them by. */
  private static List<Path> classPath() {
    try {
      List<Path> path = new ArrayList<>(List.of(ChildJvm.entryOf(SpirvCross.class)));
      for (URL manifest :
          SpirvCross.class.getClassLoader().resources("META-INF/MANIFEST.MF").toList()) {
        if (manifest.toString().matches(".*lwjgl[^/]*!/META-INF/MANIFEST.MF")
            && manifest.openConnection() instanceof JarURLConnection jar) {
          path.add(Path.of(jar.getJarFileURL().toURI()));
        }
      }
      return path;
    } catch (IOException
        | URISyntaxException
        | IllegalArgumentException
        | FileSystemNotFoundException e) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          "making MSL needs the jars of Gantry and LWJGL as plain files; unpack them", e);
    }
  }
}
