package dev.gantry.ports;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An open device. It is closed after everything that was made from it. */
public interface DeviceSession extends AutoCloseable {
  Target target();

  /** Returns the target to build some sources for, on a device that takes code for several. */
  default Target targetFor(List<Source> sources) {
    return target();
  }

  /** Returns the kinds of image that {@link #load} takes. */
  Set<ImageKind> loads();

  /** Tells whether code that was built ahead of time for some target can run here. */
  Fit fit(Target built);

  DeviceProperties properties();

  /**
   * Returns the specializer, if this device wants each kernel compiled for its launches. Otherwise
   * a program is compiled once, as a whole.
   */
  default Optional<Specializer> specializer() {
    return Optional.empty();
  }

  /**
   * Allocates memory that is filled with zeros. It is asked for shared memory only if it has that
   * ability, and never for more than its largest buffer.
   */
  DeviceMemory allocate(MemoryKind kind, long byteSize);

  /** Uses device memory that another library owns, if the device can. Closing leaves it be. */
  default Optional<DeviceMemory> wrap(long address, long byteSize) {
    return Optional.empty();
  }

  /** Makes native host memory available to kernels without a copy, if the device can. */
  default Optional<DeviceMemory> wrap(MemorySegment host) {
    return Optional.empty();
  }

  /** Loads code, and binds its imports to the addresses that the resolver gives. */
  DeviceModule load(Image image, SymbolResolver symbols);

  /** Opens a queue. By default, the thread that is given the commands runs them one by one. */
  default DeviceQueue openQueue() {
    return DeviceQueue.onHost();
  }

  /**
   * Prepares launches, copies and fills to be replayed as one, if the device has a way to. Without
   * one, Gantry hands a queue the commands again each time.
   */
  default Optional<DeviceRecording> record(List<Command> commands) {
    return Optional.empty();
  }

  @Override
  void close();
}
