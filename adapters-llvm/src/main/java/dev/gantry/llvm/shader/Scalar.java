package dev.gantry.llvm.shader;

/** A scalar in GLSL: a variable, a constant, or other text that needs no brackets around it. */
record Scalar(Form form, String text) {
  @Override
  public String toString() {
    return text;
  }
}
