package dev.gantry;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.MemoryKind;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceSession;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the memory of a device's closed buffers, for new ones of the same size. It gives up the
 * oldest first, and all of it when the device runs out.
 */
public final class MemoryPool {
  private static final long DEFAULT_LIMIT = 256L << 20;
  private static final int MAX_BLOCKS = 512;
  private static final Bytes ZERO = Bytes.copyOf(new byte[1]);

  private record Block(MemoryKind kind, long byteSize, DeviceMemory memory) {}

  private final DeviceSession session;
  private final DirectQueues queues;

  /** The newest is first. */
  private final Deque<Block> blocks = new ArrayDeque<>();

  private long limit = DEFAULT_LIMIT;
  private long heldBytes;

  MemoryPool(DeviceSession session, DirectQueues queues) {
    this.session = session;
    this.queues = queues;
  }

  /** Returns how much unused memory it holds now. */
  public synchronized long heldBytes() {
    return heldBytes;
  }

  /** Sets the most bytes that it holds, which is 256 MiB at first. A limit of 0 switches it off. */
  public synchronized void setLimit(long bytes) {
    if (bytes < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("a pool's limit cannot be negative");
    }
    limit = bytes;
    shrinkTo(limit);
  }

  /** Frees all that it holds. */
  public synchronized void trim() {
    shrinkTo(0);
  }

  /** A caller that does not ask for zeros must overwrite all of the memory. */
  DeviceMemory take(MemoryKind kind, long byteSize, boolean zeroed) {
    DeviceMemory used = remove(kind, byteSize);
    if (used == null) {
      return allocate(kind, byteSize);
    }
    try {
      queues.run(zeroed ? List.of(new Command.Fill(used, ZERO)) : List.of());
      return used;
    } catch (RuntimeException e) {
      used.close();
      throw e;
    }
  }

  synchronized void giveBack(MemoryKind kind, DeviceMemory memory) {
    long byteSize = memory.byteSize();
    if (byteSize == 0 || byteSize > limit) {
      memory.close();
      return;
    }
    blocks.push(new Block(kind, byteSize, memory));
    heldBytes += byteSize;
    shrinkTo(limit);
  }

  private DeviceMemory allocate(MemoryKind kind, long byteSize) {
    try {
      return session.allocate(kind, byteSize);
    } catch (GantryException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY || heldBytes() == 0) {
        throw e;
      }
      trim();
      return session.allocate(kind, byteSize);
    }
  }

  private synchronized @Nullable DeviceMemory remove(MemoryKind kind, long byteSize) {
    for (Iterator<Block> each = blocks.iterator(); each.hasNext(); ) {
      Block block = each.next();
      if (block.byteSize() == byteSize && block.kind() == kind) {
        each.remove();
        heldBytes -= byteSize;
        return block.memory();
      }
    }
    return null;
  }

  private void shrinkTo(long bytes) {
    while (heldBytes > bytes || blocks.size() > MAX_BLOCKS) {
      Block oldest = blocks.removeLast();
      heldBytes -= oldest.byteSize();
      oldest.memory().close();
    }
  }
}
