package dev.gantry.ports;

import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.Set;

/** An open device. It is closed after everything that was made from it. */
public interface DeviceSession extends AutoCloseable {
  Target target();

  /** Returns the kinds of image that {@link #load} takes. */
  Set<ImageKind> loads();

  /** Tells whether code that was built ahead of time for some target can run here. */
  Fit fit(Target built);

  /** Returns the most work-items that a work-group can have. */
  long maxGroupSize();

  /**
   * Returns the specializer, if this device wants each kernel compiled for its launches. Otherwise
   * a program is compiled once, as a whole.
   */
  default Optional<Specializer> specializer() {
    return Optional.empty();
  }

  /** Allocates memory that is filled with zeros. */
  DeviceMemory allocate(long byteSize);

  /** Makes native host memory available to kernels without a copy, if the device can. */
  default Optional<DeviceMemory> wrap(MemorySegment host) {
    return Optional.empty();
  }

  /** Loads code, and binds its imports to the addresses that the resolver gives. */
  DeviceModule load(Image image, SymbolResolver symbols);

  @Override
  void close();
}
