package dev.gantry;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;

/** The last argument of a CUDA C kernel that uses {@code extern __shared__} memory: its size. */
public record SharedMemory(long bytes) {
  public SharedMemory {
    if (bytes < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("shared memory cannot have " + bytes + " bytes");
    }
  }

  public static SharedMemory ofBytes(long bytes) {
    return new SharedMemory(bytes);
  }

  /** Rounds up to whole elements, of which there is at least one. */
  public LocalMemory asElementsOf(DataType element) {
    return LocalMemory.of(Math.max(1, Math.ceilDiv(bytes, Math.max(1, element.size()))));
  }
}
