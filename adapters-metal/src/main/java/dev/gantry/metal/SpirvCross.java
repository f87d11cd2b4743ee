package dev.gantry.metal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.spvc.Spvc;

/**
 * The program that runs SPIRV-Cross once. It has only LWJGL on its class path, and frees nothing.
 */
final class SpirvCross {
  static final int REFUSED = 3;

  /**
   * Before MSL 3.2 there are no fences, and each becomes a barrier that divergent code hangs at.
   */
  private static final int MSL_VERSION = 30200;

  private final PointerBuffer answer = MemoryUtil.memAllocPointer(1);
  private final long context;

  private SpirvCross() {
    Spvc.spvc_context_create(answer);
    context = answer.get(0);
  }

  /** Takes the file of SPIR-V to read, and the file of MSL to write. */
  public static void main(String[] files) throws IOException {
    Files.writeString(
        Path.of(files[1]),
        new SpirvCross().translate(Files.readAllBytes(Path.of(files[0]))),
        UTF_8);
  }

  private String translate(byte[] spirv) {
    IntBuffer words = MemoryUtil.memAlloc(spirv.length).put(spirv).flip().asIntBuffer();
    long parsed = answerOf(Spvc.spvc_context_parse_spirv(context, words, words.limit(), answer));
    long compiler =
        answerOf(
            Spvc.spvc_context_create_compiler(
                context,
                Spvc.SPVC_BACKEND_MSL,
                parsed,
                Spvc.SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                answer));
    long options = answerOf(Spvc.spvc_compiler_create_compiler_options(compiler, answer));
    check(
        Spvc.spvc_compiler_options_set_uint(
            options, Spvc.SPVC_COMPILER_OPTION_MSL_VERSION, MSL_VERSION));
    check(
        Spvc.spvc_compiler_options_set_bool(
            options, Spvc.SPVC_COMPILER_OPTION_MSL_FORCE_NATIVE_ARRAYS, true));
    check(Spvc.spvc_compiler_install_compiler_options(compiler, options));
    return MemoryUtil.memUTF8(answerOf(Spvc.spvc_compiler_compile(compiler, answer)));
  }

  private long answerOf(int result) {
    check(result);
    return answer.get(0);
  }

  @SuppressWarnings("SystemExitOutsideMain") // The whole class is the program.
  private void check(int result) {
    if (result != Spvc.SPVC_SUCCESS) {
      System.err.println(Spvc.spvc_context_get_last_error_string(context));
      System.exit(REFUSED);
    }
  }
}
