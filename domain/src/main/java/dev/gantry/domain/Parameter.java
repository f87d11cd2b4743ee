package dev.gantry.domain;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a kernel.
 *
 * @param position counts from 0
 * @param type the type of the value, or of the elements that a pointer points to
 * @param supplied what Gantry passes for it, or null if the source declares it and the caller does
 */
public record Parameter(
    int position, String name, Kind kind, DataType type, @Nullable Supplied supplied)
    implements Serializable {
  /** How an argument reaches the kernel. */
  public enum Kind {
    VALUE,
    GLOBAL_BUFFER,
    CONSTANT_BUFFER,
    LOCAL_MEMORY
  }

  public Parameter(int position, String name, Kind kind, DataType type) {
    this(position, name, kind, type, null);
  }

  /** Whether this is of a binary made elsewhere, and may be a pointer as well as a value. */
  public boolean mayBePointer() {
    return kind == Kind.VALUE && type.equals(DataType.Struct.ofBytes(Long.BYTES));
  }

  /** Returns such a parameter, taken as a pointer. */
  public Parameter asPointer() {
    return new Parameter(position, name, Kind.GLOBAL_BUFFER, DataType.Struct.UNKNOWN);
  }

  public boolean isBuffer() {
    return kind == Kind.GLOBAL_BUFFER || kind == Kind.CONSTANT_BUFFER;
  }

  /** Returns the type as OpenCL C spells it. */
  public String typeName() {
    return switch (kind) {
      case VALUE -> type.toString();
      case GLOBAL_BUFFER -> "global " + type + "*";
      case CONSTANT_BUFFER -> "constant " + type + "*";
      case LOCAL_MEMORY -> "local " + type + "*";
    };
  }

  @Override
  public String toString() {
    return supplied != null
        ? "the variable '" + name + "'"
        : "parameter " + position + " '" + name + "' (" + typeName() + ")";
  }
}
