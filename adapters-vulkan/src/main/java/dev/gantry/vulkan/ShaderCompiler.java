package dev.gantry.vulkan;

import static java.util.Objects.requireNonNull;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compilation_status_success;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_into_spv;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_add_macro_definition;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_initialize;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_release;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_target_env;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compiler_initialize;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compiler_release;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compute_shader;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_env_version_vulkan_1_2;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_bytes;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_compilation_status;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_error_message;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_release;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_target_env_vulkan;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.process.DeepStack;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.shader.Lwjgl;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Set;

/**
 * Compiles a GLSL compute shader that a user wrote, with the build's macros and include folders.
 */
final class ShaderCompiler implements FrontEnd {
  /** glslang recurses once for each operator of an expression. */
  private static final DeepStack THREAD = new DeepStack("shaderc", "gantry-shaderc", 1L << 30);

  private static final int MAX_SOURCE_BYTES = 2 << 20;

  @Inject
  ShaderCompiler() {}

  @Override
  public String name() {
    return "shaderc";
  }

  @Override
  public String version() {
    return "1 "
        + org.lwjgl.Version.VERSION_MAJOR
        + "."
        + org.lwjgl.Version.VERSION_MINOR
        + "."
        + org.lwjgl.Version.VERSION_REVISION;
  }

  @Override
  public boolean supports(Target target) {
    return target.equals(Target.VULKAN);
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.COMPUTE_SHADER);
  }

  @Override
  public ImageKind produces() {
    return ImageKind.SPIRV;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    if (source.content().size() > MAX_SOURCE_BYTES) {
      throw ErrorCode.BAD_FILE.error(
          source.name()
              + " is over the limit of "
              + (MAX_SOURCE_BYTES >> 20)
              + " MiB for a shader");
    }
    Lwjgl.configure();
    Duration limit = context.request().options().timeLimit();
    return source.convertedTo(
        produces(), THREAD.call(source.name(), limit, () -> spirvOf(source, context)));
  }

  private static Bytes spirvOf(Image source, BuildContext context) {
    long compiler = shaderc_compiler_initialize();
    long options = shaderc_compile_options_initialize();
    try (var includes = new ShaderIncludes(source, context, options)) {
      shaderc_compile_options_set_target_env(
          options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
      context
          .request()
          .options()
          .defines()
          .forEach(
              (name, value) -> shaderc_compile_options_add_macro_definition(options, name, value));
      long result =
          shaderc_compile_into_spv(
              compiler,
              includes.inMemory(source.content()),
              shaderc_compute_shader,
              includes.inMemory(Bytes.utf8(source.name() + "\0")),
              includes.inMemory(Bytes.utf8("main\0")),
              options);
      try {
        String messages = String.valueOf(shaderc_result_get_error_message(result)).strip();
        if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
          throw ErrorCode.COMPILE_FAILED.error(messages);
        }
        messages.lines().forEach(context::warn);
        return Bytes.copyOf(
            MemorySegment.ofBuffer(requireNonNull(shaderc_result_get_bytes(result)))
                .toArray(ValueLayout.JAVA_BYTE));
      } finally {
        shaderc_result_release(result);
      }
    } finally {
      shaderc_compile_options_release(options);
      shaderc_compiler_release(compiler);
    }
  }
}
