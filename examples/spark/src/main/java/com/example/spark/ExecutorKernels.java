package com.example.spark;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.domain.Source;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kernels of this JVM. They are static, so the tasks of an executor share them. */
final class ExecutorKernels {
  static final Device DEVICE = Gantry.open().device("cpu");

  private static final Map<Source, Kernel> BUILT = new ConcurrentHashMap<>();

  private ExecutorKernels() {}

  /** Returns the kernel of a source or a bundle, and tells the caller if it had to be built. */
  static Kernel of(Source source, Runnable building) {
    return BUILT.computeIfAbsent(
        source,
        _ -> {
          building.run();
          return DEVICE.build(source).kernel();
        });
  }
}
