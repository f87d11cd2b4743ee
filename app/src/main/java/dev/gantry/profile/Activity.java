package dev.gantry.profile;

/**
 * Something that takes time.
 *
 * @param name the build step, the kernel, or the sort of copy
 * @param place the files that a build step reads, or else the id of the device
 * @param size the bytes that a step reads or a copy moves, or the work-items of a launch
 */
public record Activity(Kind kind, String name, String place, long size) {
  /** What sort of thing it is. */
  public enum Kind {
    /** A step of a build, be its result made or found in the cache. */
    COMPILE,
    /** A read, a write, a copy or a fill. */
    COPY,
    /** A run of a kernel, or a replay of a recording. */
    LAUNCH
  }

  /** Returns what {@link #size} counts. */
  public String unit() {
    return kind == Kind.LAUNCH ? "work-items" : "bytes";
  }

  @Override
  public String toString() {
    return name + (kind == Kind.COMPILE ? " of " : " on ") + place;
  }
}
