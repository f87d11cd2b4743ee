package dev.gantry.ports;

/** Lets a back end release what it holds outside any device, such as helper processes. */
public interface Shutdown {
  /** Runs an action when the {@code Gantry} closes, after its devices have. */
  void register(Runnable action);
}
