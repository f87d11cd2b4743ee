// Gantry's API. It is open so that Guice can create its classes.
open module dev.gantry {
  requires transitive dev.gantry.ports;
  requires static info.picocli;
  requires static jdk.jfr;

  exports dev.gantry;
  exports dev.gantry.jit;
  exports dev.gantry.profile;
  exports dev.gantry.tuning;

  uses dev.gantry.ports.plugin.BackendModule;
}
