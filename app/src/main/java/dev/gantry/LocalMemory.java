package dev.gantry;

import dev.gantry.domain.ErrorCode;

/** The argument for a {@code local} pointer: memory that each work-group gets for itself. */
public record LocalMemory(long elements) {
  public LocalMemory {
    if (elements < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "local memory needs at least 1 element, not " + elements);
    }
  }

  /** Takes a number of elements of the type that the parameter points to. */
  public static LocalMemory of(long elements) {
    return new LocalMemory(elements);
  }
}
