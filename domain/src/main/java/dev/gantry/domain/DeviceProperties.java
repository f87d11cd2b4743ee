package dev.gantry.domain;

import java.util.Set;

/**
 * What a device is, and its limits.
 *
 * @param driver the name and version of the software that runs it
 * @param computeUnits its threads or multiprocessors, or 0 if the driver does not say
 * @param memoryBytes the size of its memory, or 0 if that is not known
 * @param maxBufferBytes the size of the largest buffer
 * @param localMemoryBytes the most local memory that a work-group can have
 * @param maxGroupSize the most work-items that a work-group can have
 * @param maxLocalSize the most that it can have along each axis
 * @param sliceAlignment what the offset of a slice must be a multiple of, for a kernel to take it
 */
public record DeviceProperties(
    Type type,
    String vendor,
    String driver,
    int computeUnits,
    long memoryBytes,
    long maxBufferBytes,
    long localMemoryBytes,
    long maxGroupSize,
    Size maxLocalSize,
    long sliceAlignment,
    Set<Ability> abilities) {
  /** The kind of processor that runs the kernels. */
  public enum Type {
    CPU,
    GPU,
    OTHER
  }

  public DeviceProperties {
    abilities = Set.copyOf(abilities);
  }

  public boolean has(Ability ability) {
    return abilities.contains(ability);
  }
}
