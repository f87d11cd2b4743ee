package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.Pinning;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Checks the caller's memory for a copy, and keeps it valid meanwhile. */
final class HostMemory {
  private static final Thread STRANGER = Thread.ofPlatform().unstarted(() -> {});

  private HostMemory() {}

  static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(STRANGER);
  }

  static void requireWritable(MemorySegment segment) {
    if (segment.isReadOnly()) {
      throw ErrorCode.INVALID_ARGUMENT.error("cannot copy into a read-only segment");
    }
  }

  /** Runs a copy. A driver is given only an address, so the memory is kept from being freed. */
  static void copy(MemorySegment host, DeviceMemory memory, Runnable copy) {
    if (host.byteSize() == 0) {
      return;
    }
    if (host.isNative() && memory.hostView().isEmpty()) {
      Pinning.during(List.of(host), copy);
    } else {
      Pinning.access(copy);
    }
  }
}
