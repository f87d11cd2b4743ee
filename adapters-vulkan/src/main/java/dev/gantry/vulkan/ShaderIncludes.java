package dev.gantry.vulkan;

import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_include_callbacks;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.Source;
import dev.gantry.ports.BuildContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.shaderc.ShadercIncludeResolve;
import org.lwjgl.util.shaderc.ShadercIncludeResult;
import org.lwjgl.util.shaderc.ShadercIncludeResultRelease;

/** Answers a shader's {@code #include} lines during one compilation, and owns the texts. */
final class ShaderIncludes implements AutoCloseable {
  private static final int MAX_DEPTH = 64;

  @SuppressWarnings("MustBeClosedChecker") // It closes with this object.
  private final Arena arena = Arena.ofConfined();

  private final Image source;
  private final BuildContext context;
  private final ShadercIncludeResolve resolve = ShadercIncludeResolve.create(this::answer);
  private final ShadercIncludeResultRelease release =
      ShadercIncludeResultRelease.create((_, _) -> {});

  ShaderIncludes(Image source, BuildContext context, long options) {
    this.source = source;
    this.context = context;
    shaderc_compile_options_set_include_callbacks(options, resolve, release, 0);
  }

  ByteBuffer inMemory(Bytes text) {
    return arena
        .allocate(text.size() + 1L)
        .copyFrom(MemorySegment.ofArray(text.toArray()))
        .asByteBuffer()
        .limit(text.size());
  }

  @Override
  public void close() {
    resolve.free();
    release.free();
    arena.close();
  }

  /** An answer without a name holds the reason for a failure. */
  private long answer(long unused, long requested, int type, long requester, long depth) {
    ShadercIncludeResult result =
        ShadercIncludeResult.create(
            arena.allocate(ShadercIncludeResult.SIZEOF, Long.BYTES).address());
    try {
      if (depth > MAX_DEPTH) {
        throw ErrorCode.COMPILE_FAILED.error("includes nest over " + MAX_DEPTH + " deep");
      }
      Path file =
          find(
              MemoryUtil.memUTF8(requested),
              depth == 1
                  ? Path.of(source.directory())
                  : Path.of(MemoryUtil.memUTF8(requester)).resolveSibling(""));
      Bytes text = Source.of("included.comp", Bytes.readInput(file)).content();
      result.source_name(inMemory(Bytes.utf8(file.toString()))).content(inMemory(text));
    } catch (GantryException | InvalidPathException e) {
      result
          .source_name(inMemory(Bytes.EMPTY))
          .content(inMemory(Bytes.utf8(String.valueOf(e.getMessage()))));
    }
    return result.address();
  }

  private Path find(String name, Path beside) {
    for (Path folder :
        Stream.concat(Stream.of(beside), context.request().options().includeDirectories().stream())
            .toList()) {
      Path file = folder.resolve(name).toAbsolutePath();
      context.dependsOn(file);
      if (Files.isRegularFile(file)) {
        return file;
      }
    }
    throw ErrorCode.COMPILE_FAILED.error(
        "'" + name + "' is not beside the file that includes it, nor in an include folder");
  }
}
