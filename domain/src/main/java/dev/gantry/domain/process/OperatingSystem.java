package dev.gantry.domain.process;

/** The systems that Gantry tells apart. */
public enum OperatingSystem {
  LINUX,
  MACOS,
  WINDOWS,
  OTHER;

  public static OperatingSystem current() {
    String name = System.getProperty("os.name");
    if (name.equals("Linux")) {
      return LINUX;
    }
    return name.startsWith("Mac") ? MACOS : name.startsWith("Windows") ? WINDOWS : OTHER;
  }

  public boolean isCurrent() {
    return this == current();
  }
}
