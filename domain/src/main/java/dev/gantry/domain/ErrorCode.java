package dev.gantry.domain;

/** Why an operation failed. Each code has the exit status that the command line reports. */
public enum ErrorCode {
  /** A fault in Gantry. */
  INTERNAL(1),
  /** A wrong argument, range or option. */
  INVALID_ARGUMENT(2),
  /** A file that cannot be read or written, or does not hold what it should. */
  BAD_FILE(2),
  /** Something was used after it was closed. */
  CLOSED(2),
  /** The input does not compile. */
  COMPILE_FAILED(3),
  /** A symbol is undefined, or defined twice. */
  LINK_FAILED(3),
  /** The compiler ended abruptly on this input. */
  COMPILER_CRASHED(3),
  /** A build step ran past its time limit. */
  BUILD_TIMED_OUT(3),
  /** There is no such device, or it cannot be opened. */
  DEVICE_UNAVAILABLE(4),
  /** A program that the build needs is missing or cannot start. */
  TOOL_UNAVAILABLE(4),
  /** The device or the installed back ends lack a feature. */
  UNSUPPORTED(4),
  /** The device has too little memory. */
  OUT_OF_MEMORY(4),
  /** The device or its driver has failed, and must be opened again. */
  DEVICE_LOST(5),
  /** A kernel tried to access memory outside an object. */
  OUT_OF_BOUNDS(5),
  /** A kernel failed in another way as it ran. */
  KERNEL_FAILED(5),
  /** A launch was stopped at its time limit. */
  TIMED_OUT(5),
  /** The caller stopped the work. */
  CANCELLED(5);

  private final int exitStatus;

  ErrorCode(int exitStatus) {
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }

  /** Returns an exception with this code, for the caller to throw. */
  public GantryException error(String message) {
    return new GantryException(this, message, null);
  }

  /** Returns an exception with this code and a cause, for the caller to throw. */
  public GantryException error(String message, Throwable cause) {
    return new GantryException(this, message, cause);
  }
}
