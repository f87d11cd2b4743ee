package dev.gantry.ports;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Loaded code. It is not closed while one of its launches runs. */
public interface DeviceModule extends AutoCloseable {
  /** Returns its kernels, if loading has shown more of them than the image said. */
  default Optional<List<KernelSignature>> kernels() {
    return Optional.empty();
  }

  /** Returns the most work-items in a group of a kernel, if it has a limit of its own. */
  default OptionalLong maxGroupSize(KernelSignature kernel) {
    return OptionalLong.empty();
  }

  /** Returns a view of a program-scope variable. Closing the view leaves the variable. */
  default Optional<DeviceMemory> global(String name) {
    return Optional.empty();
  }

  /**
   * Binds a kernel to a range that is not empty, and an argument for each parameter. If the range
   * has no local size, the device chooses one, as {@link LocalSizes} does.
   */
  DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments);

  @Override
  void close();
}
