package dev.gantry.domain;

import java.io.Serializable;

/** The type of an exported function or variable. */
public sealed interface SymbolType extends Serializable permits FunctionType, SymbolType.Variable {
  /** Whether C can declare it without knowing any struct. */
  boolean isPlain();

  /** Returns a C declaration of a symbol of this type. */
  String declare(String name);

  /** A number or a pointer, or an array of them. */
  record Variable(NativeType element, boolean array, boolean constant, long byteSize)
      implements SymbolType {
    @Override
    public boolean isPlain() {
      return !element.equals(NativeType.OTHER);
    }

    @Override
    public String declare(String name) {
      String declarator = name + (array ? "[]" : "");
      return !constant
          ? element.declare(declarator)
          : element.isPointer()
              ? element.declare("const " + declarator)
              : "const " + element.declare(declarator);
    }
  }
}
