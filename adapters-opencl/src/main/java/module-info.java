// The OpenCL back end. It is open so that Guice can create its classes.
open module dev.gantry.opencl {
  requires transitive dev.gantry.ports;
  requires jocl;

  exports dev.gantry.opencl;

  provides dev.gantry.ports.plugin.BackendModule with
      dev.gantry.opencl.OpenClModule;
}
