package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;

/** A kernel tried to access memory outside an object. The access was not performed. */
public final class OutOfBoundsException extends GantryException {
  private final Access access;

  /**
   * The access that was refused.
   *
   * @param object what was accessed, such as {@code parameter 1 'x'} or {@code local array 'tile'}
   * @param index the first element that lies outside, counted from the start of the object
   * @param length the number of whole elements in the object
   * @param workItem the global id, with an entry for each dimension of the range
   */
  public record Access(
      String kernel,
      String object,
      boolean write,
      long index,
      long length,
      List<Long> workItem,
      SourceLocation location)
      implements Serializable {
    public Access {
      workItem = List.copyOf(workItem);
    }
  }

  public OutOfBoundsException(Access access) {
    super(ErrorCode.OUT_OF_BOUNDS, describe(access), null);
    this.access = access;
  }

  public Access access() {
    return access;
  }

  private static String describe(Access access) {
    return access.location().prefix()
        + "kernel '"
        + access.kernel()
        + "': out-of-bounds "
        + (access.write() ? "write to " : "read of ")
        + access.object()
        + " at index "
        + access.index()
        + " (length "
        + access.length()
        + "), by work-item "
        + access.workItem().stream().map(String::valueOf).collect(joining(", ", "(", ")"))
        + (access.location().isKnown() ? ", on line " + access.location().line() : "");
  }
}
