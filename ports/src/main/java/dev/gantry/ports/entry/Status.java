package dev.gantry.ports.entry;

/** What an entry point returns. */
public final class Status {
  public static final int DONE = 0;

  /** The scratch memory starts with a {@link FaultField} record. */
  public static final int FAULT = 1;

  public static final int STOPPED = 2;

  private Status() {}
}
