package dev.gantry.ports;

import dev.gantry.domain.Bytes;

/** A checked argument of a launch. */
public sealed interface Argument {
  /** A scalar, vector or struct: as many little-endian bytes as the parameter's type has. */
  record Value(Bytes bytes) implements Argument {}

  /** A buffer of this device. */
  record Memory(DeviceMemory memory) implements Argument {}

  /** A null pointer in place of a buffer. */
  record Null() implements Argument {}

  /** Local memory, which each work-group gets for itself. */
  record Local(long byteSize) implements Argument {}
}
