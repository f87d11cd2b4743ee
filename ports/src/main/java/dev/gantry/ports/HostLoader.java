package dev.gantry.ports;

import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/** Loads code into this process, to be called as plain functions. */
public interface HostLoader {
  /** Returns the kind of image that {@link #load} takes. */
  ImageKind loads();

  /** Tells whether code that was built ahead of time for some target can run in this process. */
  Fit fit(Target built);

  /**
   * Links an image in memory, with an address for each of its imports. It runs none of its code.
   */
  LoadedCode load(Image image, Map<String, MemorySegment> imports);

  /** Code in memory. It is not closed while any of it runs. */
  interface LoadedCode extends AutoCloseable {
    /** Returns the address of each export. */
    Map<String, MemorySegment> symbols();

    /** Returns the functions to run before any other, in order. */
    List<MemorySegment> constructors();

    /** Returns the functions to run after all others, in order. */
    List<MemorySegment> destructors();

    @Override
    void close();
  }
}
