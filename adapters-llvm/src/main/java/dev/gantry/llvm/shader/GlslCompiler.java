package dev.gantry.llvm.shader;

import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderNotes;
import dev.gantry.llvm.gpu.SpirvNotes;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.shader.Lwjgl;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Set;
import org.lwjgl.util.shaderc.Shaderc;

/** Compiles the GLSL that {@link ShaderSource} wrote to SPIR-V, and carries its notes over. */
public final class GlslCompiler extends LlvmStep implements PostProcessor {
  @Inject
  GlslCompiler() {
    super("glsl-to-spirv", Set.of(ImageKind.GLSL), ImageKind.SPIRV);
  }

  @Override
  public boolean supports(Target target) {
    return ShaderAbi.isFor(target);
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    Image glsl = PostProcessor.single(binaries, "link their sources instead");
    context.dump("glsl", glsl.content()::text);
    Lwjgl.configure();
    return glsl.convertedTo(
        produces(), SpirvNotes.with(compile(glsl), ShaderNotes.in(glsl.content())));
  }

  private static Bytes compile(Image glsl) {
    long compiler = Shaderc.shaderc_compiler_initialize();
    long options = Shaderc.shaderc_compile_options_initialize();
    Shaderc.shaderc_compile_options_set_target_env(
        options, Shaderc.shaderc_target_env_vulkan, Shaderc.shaderc_env_version_vulkan_1_2);
    try (var arena = Arena.ofConfined()) {
      long result =
          Shaderc.nshaderc_compile_into_spv(
              compiler,
              arena.allocateFrom(ValueLayout.JAVA_BYTE, glsl.content().toArray()).address(),
              glsl.content().size(),
              Shaderc.shaderc_compute_shader,
              arena.allocateFrom("generated.glsl").address(),
              arena.allocateFrom("main").address(),
              options);
      try {
        if (Shaderc.shaderc_result_get_compilation_status(result) != 0) {
          throw ErrorCode.INTERNAL.error(
              "the GLSL for "
                  + glsl.name()
                  + " is not valid:\n"
                  + Shaderc.shaderc_result_get_error_message(result));
        }
        return Bytes.copyOf(
            MemorySegment.ofBuffer(requireNonNull(Shaderc.shaderc_result_get_bytes(result)))
                .toArray(ValueLayout.JAVA_BYTE));
      } finally {
        Shaderc.shaderc_result_release(result);
      }
    } finally {
      Shaderc.shaderc_compile_options_release(options);
      Shaderc.shaderc_compiler_release(compiler);
    }
  }
}
