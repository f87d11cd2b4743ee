package dev.gantry.llvm.shader;

import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Where the parts of a value lie in memory. */
final class Layouts {
  /** A scalar or a vector, whose bytes have no gaps, at an offset in a value. */
  record Chunk(long offset, List<Form> forms, int size) {}

  private Layouts() {}

  static List<Chunk> chunksOf(Type type, DataLayout layout) {
    if (!type.isStruct() && !type.isArray()) {
      return List.of(new Chunk(0, Form.allOf(type), (int) layout.accessSize(type)));
    }
    List<Chunk> chunks = new ArrayList<>();
    for (int member = 0; member < type.length(); member++) {
      long start = layout.offset(type, member);
      chunksOf(type.member(member), layout)
          .forEach(chunk -> chunks.add(new Chunk(start + chunk.offset, chunk.forms, chunk.size)));
    }
    return chunks;
  }

  /** Returns the largest piece, a power of two, that an access can move at an offset within it. */
  static int pieceAt(long offset, long remaining, int alignment) {
    return (int) Math.min(Long.lowestOneBit(offset | alignment), Long.highestOneBit(remaining));
  }
}
