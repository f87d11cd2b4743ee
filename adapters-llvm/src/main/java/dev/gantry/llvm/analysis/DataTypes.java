package dev.gantry.llvm.analysis;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ScalarType;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Type;
import java.util.Optional;

/** Finds the type that the host sees for one of the IR, which does not say if it is unsigned. */
public final class DataTypes {
  private DataTypes() {}

  /** Takes the name that the source has for a struct, or nothing. */
  public static Optional<DataType> of(Type type, String spelled, DataLayout layout) {
    if (type.isStruct() || type.isArray()) {
      return Optional.of(
          new DataType.Struct(
              spelled.isEmpty() ? "struct" : spelled, Math.toIntExact(layout.size(type))));
    }
    Type element = type.element();
    if (!element.isInteger() && !element.isFloating()) {
      return Optional.empty();
    }
    return ScalarType.of(
            element.isInteger() ? ScalarType.Family.SIGNED : ScalarType.Family.FLOATING,
            (int) layout.size(element))
        .map(scalar -> type.length() > 1 ? new DataType.Vector(scalar, type.length()) : scalar);
  }
}
