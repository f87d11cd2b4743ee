package dev.gantry.domain;

/** The rule for users' text that becomes a symbol, or a name in a generated header. */
public final class Identifiers {
  /** What goes before a kernel's name in its entry point for OpenMP's offload runtime. */
  public static final String OFFLOAD_PREFIX = "__omp_offloading_gantry_";

  private Identifiers() {}

  public static boolean isValid(String name) {
    return name.matches("[A-Za-z_]\\w*");
  }

  public static String require(String role, String name) {
    if (!isValid(name)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          role + " must be a C identifier, and '" + name + "' is not");
    }
    return name;
  }
}
