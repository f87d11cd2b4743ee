package dev.gantry.ports;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import java.util.List;

/** Loaded code. It is not closed while one of its launches runs. */
public interface DeviceModule extends AutoCloseable {
  /** Binds a kernel to a range that is not empty, and an argument for each parameter. */
  DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments);

  @Override
  void close();
}
