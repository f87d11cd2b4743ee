package dev.gantry.llvm.lld;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/**
 * Reads the part of MessagePack that AMDGPU metadata uses: maps, lists, strings, integers and
 * flags.
 */
final class MessagePack {
  private static final int MAX_DEPTH = 16;

  private MessagePack() {}

  /** Takes a big-endian buffer. Anything else in it throws {@link IllegalArgumentException}. */
  static Object read(ByteBuffer in, int depth) {
    Objects.checkIndex(depth, MAX_DEPTH);
    int tag = Byte.toUnsignedInt(in.get());
    return switch (tag >> 4) {
      case 0x8 -> map(in, tag & 0xf, depth);
      case 0x9 -> list(in, tag & 0xf, depth);
      case 0xa, 0xb -> text(in, tag & 0x1f);
      case 0xc, 0xd ->
          switch (tag) {
            case 0xc0, 0xc2, 0xc3 -> tag == 0xc3 ? 1L : 0L;
            case 0xcc, 0xcd, 0xce, 0xcf -> unsigned(in, 1 << (tag - 0xcc));
            case 0xd9, 0xda, 0xdb -> text(in, unsigned(in, 1 << (tag - 0xd9)));
            case 0xdc, 0xdd -> list(in, unsigned(in, 2 << (tag - 0xdc)), depth);
            case 0xde, 0xdf -> map(in, unsigned(in, 2 << (tag - 0xde)), depth);
            default -> throw new IllegalArgumentException("MessagePack type " + tag);
          };
      default -> (long) (byte) tag;
    };
  }

  private static Map<Object, Object> map(ByteBuffer in, long size, int depth) {
    Map<Object, Object> map = new HashMap<>();
    LongStream.range(0, size).forEach(_ -> map.put(read(in, depth + 1), read(in, depth + 1)));
    return map;
  }

  private static List<Object> list(ByteBuffer in, long size, int depth) {
    List<Object> list = new ArrayList<>();
    LongStream.range(0, size).forEach(_ -> list.add(read(in, depth + 1)));
    return list;
  }

  private static String text(ByteBuffer in, long length) {
    byte[] bytes = new byte[(int) Objects.checkIndex(length, in.remaining() + 1L)];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static long unsigned(ByteBuffer in, int size) {
    return LongStream.range(0, size)
        .reduce(0, (value, _) -> value << Byte.SIZE | Byte.toUnsignedLong(in.get()));
  }
}
