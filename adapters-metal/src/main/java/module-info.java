// The Metal back end. It is open so that Guice can create its classes.
open module dev.gantry.metal {
  requires transitive dev.gantry.ports;
  requires org.lwjgl.natives;
  requires org.lwjgl.spvc.natives;

  exports dev.gantry.metal;

  provides dev.gantry.ports.plugin.BackendModule with
      dev.gantry.metal.MetalModule;
}
