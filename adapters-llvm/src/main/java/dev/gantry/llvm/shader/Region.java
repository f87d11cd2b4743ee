package dev.gantry.llvm.shader;

import java.util.OptionalLong;

/** A part of memory that GLSL reaches in one way. */
sealed interface Region {
  /** Buffers and program-scope constants, which have device addresses. */
  enum Device implements Region {
    MEMORY
  }

  /**
   * A GLSL array that stands for a private or a local variable, or for the pool of the local memory
   * arguments. Its addresses have a tag of their own in their upper half, which no device uses.
   *
   * @param bytes its size, or nothing for the pool
   */
  record Array(int number, boolean shared, OptionalLong bytes) implements Region {
    private static final long FIRST_TAG = 0x5a5a0000;

    long tag() {
      return FIRST_TAG + number;
    }

    long address() {
      return tag() << Integer.SIZE;
    }
  }
}
