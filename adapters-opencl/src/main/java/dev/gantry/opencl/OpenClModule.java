package dev.gantry.opencl;

import dev.gantry.domain.ImageKind;
import dev.gantry.ports.plugin.BackendModule;

/** Offers the devices of the installed OpenCL drivers, which compile OpenCL C themselves. */
public final class OpenClModule extends BackendModule {
  /** What {@code clCreateProgramWithBinary} takes. Only the driver that made one can read it. */
  public static final ImageKind DRIVER_BINARY = new ImageKind("OpenCL driver binary");

  public OpenClModule() {}

  @Override
  protected void configure() {
    addDeviceRuntime(OpenClRuntime.class);
    addStep(DriverCompiler.class);
  }
}
