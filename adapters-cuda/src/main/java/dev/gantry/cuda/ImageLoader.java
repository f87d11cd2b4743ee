package dev.gantry.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.CU_JIT_ERROR_LOG_BUFFER;
import static org.bytedeco.cuda.global.cudart.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static org.bytedeco.cuda.global.cudart.cuModuleLoadDataEx;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.binary.PtxAbi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;

/** Hands an image to the driver, which compiles it if it is PTX. */
final class ImageLoader {
  private static final int LOG_SIZE = 16 << 10;
  private static final Pattern VERSION = Pattern.compile("(?m)^\\s*\\.version\\s+\\d+\\.\\d+");

  private ImageLoader() {}

  static CUmod_st load(CudaSession session, Image image) {
    requireWhole(image);
    List<Image.Import> undefined =
        image.imports().stream()
            .filter(_ -> image.kind().equals(ImageKind.PTX))
            .filter(needed -> !PtxAbi.isSystemCall(needed.symbol()))
            .toList();
    if (!undefined.isEmpty()) {
      throw Image.Import.undefined(undefined);
    }
    var module = new CUmod_st();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment log = arena.allocate(LOG_SIZE + 1);
      int result = offer(session, image.content().toArray(), module, log);
      if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION && image.kind().equals(ImageKind.PTX)) {
        // A toolkit writes its own version, whatever the code needs. The driver checks the rest.
        String relabelled =
            VERSION
                .matcher(image.content().latin1())
                .replaceFirst(".version " + ptxVersionOf(session.gpu().driverVersion()));
        int second =
            offer(session, relabelled.getBytes(ISO_8859_1), module, arena.allocate(LOG_SIZE + 1));
        result = second == CUDA_SUCCESS ? second : result;
      }
      check(session, image, result, log.getString(0).strip());
    }
    return module;
  }

  private static int offer(
      CudaSession session, byte[] content, CUmod_st module, MemorySegment log) {
    try (Arena arena = Arena.ofConfined()) {
      // PTX must end with a zero.
      MemorySegment image =
          arena.allocate(content.length + 1L, 16).copyFrom(MemorySegment.ofArray(content));
      MemorySegment options =
          arena.allocateFrom(JAVA_INT, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
      MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_SIZE);
      return session
          .context()
          .call(
              () ->
                  cuModuleLoadDataEx(
                      module,
                      new Address(image),
                      2,
                      new IntPointer(new Address(options)),
                      new PointerPointer<>(new Address(values))));
    }
  }

  private static void check(CudaSession session, Image image, int result, String log) {
    try {
      session.context().check("load " + image.name(), result);
    } catch (GantryException e) {
      String remedy =
          e.code() == ErrorCode.UNSUPPORTED
              ? "; build it for "
                  + session.target()
                  + " with "
                  + session.properties().driver()
                  + " or older, or from its source"
              : "";
      throw (log.contains("Unresolved extern") ? ErrorCode.LINK_FAILED : e.code())
          .error(e.getMessage() + remedy + (log.isEmpty() ? "" : "\n" + log), e);
    }
  }

  /** Returns a PTX version that a driver has. From CUDA 12.6 on, there may be one newer. */
  private static String ptxVersionOf(int driver) {
    int major = driver / 1000;
    int minor = driver % 1000 / 10;
    return (major - 4) + "." + (major == 12 && minor >= 6 ? minor - 1 : minor);
  }

  /** The driver is not told an image's size, and would read past the end of a cut one. */
  private static void requireWhole(Image image) {
    ByteBuffer header = image.content().buffer();
    Damage.guard(
        image.name(),
        image.kind().name(),
        () -> {
          if (image.kind().equals(ImageKind.FATBIN)) {
            Objects.checkFromIndexSize(header.getChar(6), header.getLong(8), header.limit());
          } else if (image.kind().equals(ImageKind.CUBIN)) {
            // ELF's tables of segments and of sections: the offset, an entry's size, the count.
            Objects.checkFromIndexSize(
                header.getLong(32), (long) header.getChar(54) * header.getChar(56), header.limit());
            Objects.checkFromIndexSize(
                header.getLong(40), (long) header.getChar(58) * header.getChar(60), header.limit());
          }
          return image;
        });
  }
}
