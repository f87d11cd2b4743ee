package dev.gantry.domain;

/** Where a buffer lives. */
public enum MemoryKind {
  /** The device's own memory, which is the fastest for kernels. */
  DEVICE,
  /** Host memory that the device copies to and from directly. Kernels do not take it. */
  PINNED,
  /** Memory that both the host and kernels address. */
  SHARED
}
