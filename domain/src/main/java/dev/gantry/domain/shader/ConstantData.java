package dev.gantry.domain.shader;

import dev.gantry.domain.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The program-scope constants of a kernel.
 *
 * @param pointers the offset of each 64-bit pointer in the content, which holds an offset too
 */
public record ConstantData(Bytes content, List<Integer> pointers) {
  public ConstantData {
    pointers = List.copyOf(pointers);
  }

  /** Returns the bytes to store at a device address. */
  public byte[] placedAt(long address) {
    ByteBuffer placed = ByteBuffer.wrap(content.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    pointers.forEach(at -> placed.putLong(at, placed.getLong(at) + address));
    return placed.array();
  }
}
