package dev.gantry.aot;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Identifiers;
import dev.gantry.domain.Source;
import java.util.HexFormat;

/** Makes modules of IR that hold data. */
public final class DataModules {
  /** The data is spelled out as text, at three characters for a byte. */
  private static final int MAX_SIZE = 64 << 20;

  private DataModules() {}

  public static Source named(String symbol, Bytes content) {
    Identifiers.require("the name of embedded data", symbol);
    return Source.llvmIr(
            "@"
                + symbol
                + " = constant "
                + array(content.concat(Bytes.utf8("\0")))
                + ", align 64\n@"
                + symbol
                + "_size = constant i64 "
                + content.size()
                + "\n")
        .named("the data '" + symbol + "'");
  }

  /** Returns a constant array of bytes, with its type. */
  static String array(Bytes content) {
    if (content.size() > MAX_SIZE) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "embedded data is limited to "
              + (MAX_SIZE >> 20)
              + " MiB a piece, and this has "
              + content.size()
              + " bytes");
    }
    return "["
        + content.size()
        + " x i8] c\""
        + HexFormat.of().withPrefix("\\").formatHex(content.toArray())
        + "\"";
  }
}
