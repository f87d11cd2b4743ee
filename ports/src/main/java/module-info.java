/** The interfaces that a back end implements. */
module dev.gantry.ports {
  requires transitive com.google.guice;
  requires transitive dev.gantry.domain;

  // Guice has no descriptor, and so cannot ask for these itself.
  requires com.google.common;
  requires jakarta.inject;
  requires org.objectweb.asm;

  exports dev.gantry.ports;
  exports dev.gantry.ports.entry;
  exports dev.gantry.ports.plugin;
  exports dev.gantry.ports.shader;
}
