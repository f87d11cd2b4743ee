package dev.gantry.domain;

/** Something that a device may be able to do. Asking for one that it lacks is refused by name. */
public enum Ability {
  /** Kernels can use {@code double}. */
  DOUBLES,
  /** It has memory that both the host and kernels address. */
  SHARED_MEMORY,
  /** Kernels can use the caller's native memory in place. */
  WRAPS_HOST_MEMORY,
  /** Buffers have device addresses, and memory from another library can be used by its address. */
  DEVICE_ADDRESSES,
  /** The local size need not divide the global size, for a kernel that allows that. */
  NON_UNIFORM_GROUPS,
  /** An access outside its object fails the launch, and is not performed. */
  BOUNDS_CHECKS,
  /** It runs work-items in vectors, whose width and rows the build options can set. */
  VECTOR_SETTINGS,
  /** Interrupting a thread stops its launch. */
  CANCELLATION
}
