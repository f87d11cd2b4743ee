package dev.gantry.domain;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a native function takes or returns.
 *
 * @param scalar the type of a number, or of what a pointer points to if that is a number and is
 *     known
 * @param constant whether what a pointer points to is only read
 */
public record NativeType(Kind kind, @Nullable ScalarType scalar, boolean constant)
    implements Serializable {
  public static final NativeType VOID = new NativeType(Kind.VOID, null, false);
  public static final NativeType BOOL = new NativeType(Kind.BOOL, null, false);
  public static final NativeType POINTER = new NativeType(Kind.POINTER, null, false);
  public static final NativeType STRING = new NativeType(Kind.POINTER, ScalarType.CHAR, true);
  public static final NativeType OTHER = new NativeType(Kind.OTHER, null, false);

  /** How a value is passed. */
  public enum Kind {
    VOID,
    BOOL,
    NUMBER,
    POINTER,
    /** A struct, a vector or anything else that is passed in a way of its own. */
    OTHER
  }

  public static NativeType of(ScalarType number) {
    return number == ScalarType.HALF ? OTHER : new NativeType(Kind.NUMBER, number, false);
  }

  /** Reads what {@link #encode} wrote. */
  public static NativeType decode(String text) {
    String[] parts = text.split(" ", -1);
    var type =
        new NativeType(
            Kind.valueOf(parts[0]),
            ScalarType.named(parts[1]).orElse(null),
            Boolean.parseBoolean(parts[2]));
    return type.kind == Kind.NUMBER ? of(ScalarType.named(parts[1]).orElseThrow()) : type;
  }

  public String encode() {
    return kind + " " + Objects.toString(scalar, "") + " " + constant;
  }

  public boolean isPointer() {
    return kind == Kind.POINTER;
  }

  /** Returns the number that a value is passed as; a flag is a byte, and a pointer 64 bits. */
  public ScalarType asNumber() {
    return kind == Kind.NUMBER
        ? requireNonNull(scalar)
        : kind == Kind.BOOL ? ScalarType.UCHAR : ScalarType.ULONG;
  }

  /** Returns a C declaration of something of this type. */
  public String declare(String name) {
    return switch (kind) {
      case VOID -> "void " + name;
      case BOOL -> "bool " + name;
      case NUMBER -> asNumber().inC() + " " + name;
      case POINTER ->
          (constant ? "const " : "")
              + (scalar == null ? "void" : scalar == ScalarType.CHAR ? "char" : scalar.inC())
              + " *"
              + name;
      case OTHER -> "? " + name;
    };
  }

  @Override
  public String toString() {
    return declare("").strip();
  }
}
