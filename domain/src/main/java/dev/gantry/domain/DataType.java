package dev.gantry.domain;

import java.io.Serializable;
import java.util.Optional;

/** The type of a value, or of the elements of a buffer. */
public sealed interface DataType extends Serializable
    permits ScalarType, DataType.Vector, DataType.Struct {
  /** Returns the size in memory, in bytes, padding included. */
  int size();

  /** Returns the number type that this one is made of; a struct has none. */
  default Optional<ScalarType> scalar() {
    return switch (this) {
      case ScalarType scalar -> Optional.of(scalar);
      case Vector vector -> Optional.of(vector.component());
      case Struct _ -> Optional.empty();
    };
  }

  /**
   * A short vector, such as {@code float4}.
   *
   * @param packed whether three components take their own room, as in CUDA C, and not that of four
   */
  record Vector(ScalarType component, int length, boolean packed) implements DataType {
    public Vector {
      packed &= length == 3;
    }

    public Vector(ScalarType component, int length) {
      this(component, length, false);
    }

    @Override
    public int size() {
      return component.size() * (length == 3 && !packed ? 4 : length);
    }

    @Override
    public String toString() {
      return component.toString() + length;
    }
  }

  /** A struct or a union, or memory whose type the code does not state, which has size 1. */
  record Struct(String name, int size) implements DataType {
    public static final Struct UNKNOWN = new Struct("void", 1);

    /** Returns the type of a value of which only the size is known. */
    public static Struct ofBytes(int size) {
      return new Struct("b" + (long) size * Byte.SIZE, size);
    }

    /**
     * Whether only the size is known, so that a value may be any number or pointer of that size.
     */
    public boolean isOpaque() {
      return equals(ofBytes(size));
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
