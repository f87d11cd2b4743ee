// The CUDA back end. It is open so that Guice can create its classes.
open module dev.gantry.cuda {
  requires transitive dev.gantry.ports;
  requires org.bytedeco.cuda;

  exports dev.gantry.cuda;

  provides dev.gantry.ports.plugin.BackendModule with
      dev.gantry.cuda.CudaModule;
}
