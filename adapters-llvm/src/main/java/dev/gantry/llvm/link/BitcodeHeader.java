package dev.gantry.llvm.link;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.binary.Alignment;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Reads the name of the tool that wrote a bitcode file, without parsing what this LLVM may not
 * know.
 */
final class BitcodeHeader {
  private static final String CHAR6 =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
  private static final int ENTER_BLOCK = 1;
  private static final int IDENTIFICATION_BLOCK = 13;
  private static final int DEFINE_ABBREVIATION = 2;
  private static final int UNABBREVIATED = 3;

  private final BitSet bits;
  private int position = Integer.SIZE;

  private BitcodeHeader(Bytes content) {
    bits = BitSet.valueOf(content.slice(0, Math.min(content.size(), 256)).toArray());
  }

  /** Returns text such as {@code LLVM22.1.0}, or nothing if the file does not start with any. */
  static String producer(Bytes content) {
    return new BitcodeHeader(content).read();
  }

  /**
   * The string is the block's first record: an array of 6-bit characters if it can be, else plain.
   */
  private String read() {
    if (fixed(2) != ENTER_BLOCK || variable(8) != IDENTIFICATION_BLOCK) {
      return "";
    }
    int idWidth = Math.min(variable(4), 16);
    position = Alignment.roundUp(position, Integer.SIZE) + Integer.SIZE;
    if (fixed(idWidth) != DEFINE_ABBREVIATION) {
      return "";
    }
    // Its operands: the record's code, an array, and the kind of the array's elements.
    position += 5 + 9 + 4 + 4;
    boolean plain = fixed(idWidth) == UNABBREVIATED;
    position += plain ? 6 : 0;
    var text = new StringBuilder();
    for (int left = Math.min(variable(6), 64); left > 0; left--) {
      text.append(plain ? (char) variable(6) : CHAR6.charAt(fixed(6)));
    }
    return text.toString();
  }

  private int fixed(int width) {
    int value = IntStream.range(0, width).map(bit -> bits.get(position + bit) ? 1 << bit : 0).sum();
    position += width;
    return value;
  }

  private int variable(int width) {
    int value = 0;
    for (int shift = 0; shift < Short.SIZE; shift += width - 1) {
      value |= fixed(width - 1) << shift;
      if (fixed(1) == 0) {
        break;
      }
    }
    return value;
  }
}
