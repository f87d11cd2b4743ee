package dev.gantry.domain;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Tells what an input file holds. */
final class SourceFormats {
  private static final Bytes UTF8_MARK = hex("efbbbf");
  private static final List<Bytes> UTF16_MARKS = List.of(hex("fffe"), hex("feff"));

  private static final Map<Bytes, ImageKind> BY_MAGIC =
      Map.of(hex("4243c0de"), ImageKind.BITCODE, hex("dec0170b"), ImageKind.BITCODE);

  private static final Map<String, ImageKind> BY_EXTENSION =
      Map.of(".cl", ImageKind.OPENCL_C, ".ll", ImageKind.LLVM_IR);

  private SourceFormats() {}

  static ImageKind kindOf(Path file, Bytes content) {
    for (var entry : BY_MAGIC.entrySet()) {
      if (content.startsWith(entry.getKey())) {
        return entry.getValue();
      }
    }
    String name = file.toString().toLowerCase(Locale.ROOT);
    for (var entry : BY_EXTENSION.entrySet()) {
      if (name.endsWith(entry.getKey())) {
        return entry.getValue();
      }
    }
    if (name.endsWith(".bc")) {
      throw ErrorCode.COMPILE_FAILED.error(
          file + " is not LLVM bitcode; if it is IR as text, name it .ll");
    }
    throw ErrorCode.BAD_FILE.error(
        "cannot tell what "
            + file
            + " holds: give LLVM bitcode, or a text file that ends in "
            + String.join(" or ", new TreeSet<>(BY_EXTENSION.keySet())));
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
