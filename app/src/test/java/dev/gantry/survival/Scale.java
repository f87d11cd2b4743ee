package dev.gantry.survival;

/** The size of the long tests: small by default, and full with {@code -Dgantry.soak=true}. */
final class Scale {
  private Scale() {}

  static int of(int quick, int full) {
    return Boolean.getBoolean("gantry.soak") ? full : quick;
  }
}
