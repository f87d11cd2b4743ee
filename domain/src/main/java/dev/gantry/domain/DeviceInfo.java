package dev.gantry.domain;

import org.jspecify.annotations.Nullable;

/**
 * A device that a back end offers, or would offer.
 *
 * @param id such as {@code cpu} or {@code opencl:1}
 * @param reason why it is unavailable and what to do about that, or null if it is available
 */
public record DeviceInfo(String id, String name, @Nullable String reason) {
  public boolean available() {
    return reason == null;
  }

  /** Returns the id of a runtime's device at some position. */
  public static String idOf(String runtime, int index) {
    return index == 0 ? runtime : runtime + ":" + index;
  }
}
