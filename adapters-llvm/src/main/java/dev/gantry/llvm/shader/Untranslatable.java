package dev.gantry.llvm.shader;

/** Names something that a shader cannot do. Whoever knows the source line reports it. */
final class Untranslatable extends RuntimeException {
  Untranslatable(String what) {
    super(what);
  }
}
