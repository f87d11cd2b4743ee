package dev.gantry.ports.shader;

/** The settings of LWJGL, which it reads once, whichever back end is the first to use it. */
public final class Lwjgl {
  private Lwjgl() {}

  /** Call this before any class of LWJGL. It leaves what the application has set. */
  public static void configure() {
    // The default back end uses Unsafe, of which the JVM warns.
    System.getProperties().putIfAbsent("org.lwjgl.system.memoryBackend", "ffm");
  }
}
