package dev.gantry.domain.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.OutOfBoundsException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;

/** The record that a work-item which fails leaves in device memory: 64-bit words, in order. */
public enum ShaderStatus {
  /** 1 more than the index in {@link ShaderKernel#sites}, or 0 if nothing has failed. */
  SITE,
  /** The index in {@link ShaderKernel#objects}. */
  OBJECT,
  OBJECT_SIZE,
  /** The distance in bytes from the start of the object to the access. */
  OFFSET,
  ID_X,
  ID_Y,
  ID_Z;

  public static final int BYTES = 64;

  @SuppressWarnings("EnumOrdinal") // The order is the layout.
  public int offset() {
    return ordinal() * Long.BYTES;
  }

  /** Throws the failure that a status records, if it has one. */
  public static void check(MemorySegment status, ShaderKernel kernel, int dimensions) {
    if (SITE.in(status) == 0) {
      return;
    }
    ShaderKernel.Site site = kernel.sites().get((int) SITE.in(status) - 1);
    if (site.action() == ShaderKernel.Action.LOOP) {
      throw loopsCutShort(kernel.name());
    }
    List<Long> workItem =
        Stream.of(ID_X, ID_Y, ID_Z).limit(dimensions).map(id -> id.in(status)).toList();
    if (site.action() == ShaderKernel.Action.TRAP) {
      throw ErrorCode.KERNEL_FAILED.error(
          site.location().prefix()
              + "kernel '"
              + kernel.name()
              + "' trapped at work-item "
              + workItem.stream().map(String::valueOf).collect(joining(", ", "(", ")"))
              + (site.reason().isEmpty() ? "" : ": " + site.reason()));
    }
    ShaderKernel.MemoryObject object = kernel.objects().get((int) OBJECT.in(status));
    long size = OBJECT_SIZE.in(status);
    long offset = OFFSET.in(status);
    throw new OutOfBoundsException(
        new OutOfBoundsException.Access(
            kernel.name(),
            object.description(),
            site.action() == ShaderKernel.Action.WRITE,
            Math.floorDiv(offset < 0 ? offset : Math.max(offset, size), object.elementSize()),
            size / object.elementSize(),
            workItem,
            site.location()));
  }

  /** Returns the error for a kernel that ran into the limit of some versions of lavapipe. */
  public static GantryException loopsCutShort(String kernel) {
    return ErrorCode.KERNEL_FAILED.error(
        "kernel '"
            + kernel
            + "' has no valid result: this driver ends a work-item's loops after 65,535 iterations"
            + " in all; use a newer Mesa or another device, or give each work-item less to do");
  }

  private long in(MemorySegment status) {
    return status.get(ValueLayout.JAVA_LONG_UNALIGNED, offset());
  }
}
