package dev.gantry.domain;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Tells what an input file holds. */
public final class SourceFormats {
  private static final Bytes UTF8_MARK = hex("efbbbf");
  private static final List<Bytes> UTF16_MARKS = List.of(hex("fffe"), hex("feff"));
  private static final Bytes ELF = hex("7f454c46");
  private static final int ELF_RELOCATABLE = 1;
  private static final int ELF_CUDA = 190;
  private static final int ELF_AMDGPU = 224;

  private static final Map<Bytes, ImageKind> BY_MAGIC =
      Map.of(
          hex("4243c0de"),
          ImageKind.BITCODE,
          hex("dec0170b"),
          ImageKind.BITCODE,
          hex("10ff10ad"),
          ImageKind.BUNDLE,
          hex("03022307"),
          ImageKind.SPIRV,
          hex("50ed55ba"),
          ImageKind.FATBIN,
          hex("4d544c42"),
          ImageKind.METALLIB,
          hex("0061736d"),
          ImageKind.OBJECT,
          hex("cffaedfe0c0000010000000001"),
          ImageKind.OBJECT,
          hex("cffaedfe0c0000010000000006"),
          ImageKind.SHARED_LIBRARY,
          hex("4d5a7800"),
          ImageKind.SHARED_LIBRARY);

  private static final Map<String, ImageKind> BY_EXTENSION =
      Map.ofEntries(
          Map.entry(".cl", ImageKind.OPENCL_C),
          Map.entry(".cu", ImageKind.CUDA_C),
          Map.entry(".cuh", ImageKind.CUDA_C),
          Map.entry(".hip", ImageKind.CUDA_C),
          Map.entry(".c", ImageKind.C),
          Map.entry(".comp", ImageKind.COMPUTE_SHADER),
          Map.entry(".ll", ImageKind.LLVM_IR),
          Map.entry(".metal", ImageKind.MSL),
          Map.entry(".mlir", ImageKind.MLIR),
          Map.entry(".msl", ImageKind.MSL),
          Map.entry(".ptx", ImageKind.PTX));

  private SourceFormats() {}

  /** Returns the kind of a binary, by how it starts. */
  public static Optional<ImageKind> binaryKindOf(Bytes content) {
    if (content.startsWith(ELF) && content.size() >= 20) {
      ByteBuffer header =
          content
              .buffer()
              .order(content.buffer().get(5) == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
      int machine = header.getShort(18);
      return Optional.of(
          machine == ELF_CUDA
              ? ImageKind.CUBIN
              : header.getShort(16) == ELF_RELOCATABLE
                  ? ImageKind.OBJECT
                  : machine == ELF_AMDGPU ? ImageKind.HSACO : ImageKind.SHARED_LIBRARY);
    }
    return BY_MAGIC.entrySet().stream()
        .filter(entry -> content.startsWith(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  static ImageKind kindOf(String file, Bytes content) {
    String name = file.toLowerCase(Locale.ROOT);
    return binaryKindOf(content)
        .or(
            () ->
                Optional.ofNullable(
                    BY_EXTENSION.get(name.substring(Math.max(name.lastIndexOf('.'), 0)))))
        .orElseThrow(
            () ->
                name.endsWith(".bc")
                    ? ErrorCode.COMPILE_FAILED.error(
                        file + " is not LLVM bitcode; if it is IR as text, name it .ll")
                    : ErrorCode.BAD_FILE.error(
                        "cannot tell what "
                            + file
                            + " holds: it is not bitcode, an object, a bundle or SPIR-V, or is"
                            + " damaged; a text file must end in "
                            + String.join(", ", new TreeSet<>(BY_EXTENSION.keySet()))));
  }

  static Bytes withoutByteOrderMark(String name, Bytes content) {
    if (UTF16_MARKS.stream().anyMatch(content::startsWith)) {
      throw ErrorCode.BAD_FILE.error(name + " is saved as UTF-16; save it as UTF-8");
    }
    return content.startsWith(UTF8_MARK)
        ? content.slice(UTF8_MARK.size(), content.size())
        : content;
  }

  private static Bytes hex(String digits) {
    return Bytes.copyOf(HexFormat.of().parseHex(digits));
  }
}
