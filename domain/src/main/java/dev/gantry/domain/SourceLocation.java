package dev.gantry.domain;

import java.io.Serializable;

/** A line of a source file. Lines count from 1; code without line tables has line 0. */
public record SourceLocation(String file, int line) implements Serializable {
  public static final SourceLocation UNKNOWN = new SourceLocation("", 0);

  public boolean isKnown() {
    return line > 0;
  }

  /** Returns {@code "file:line: "} to open a message with, or nothing if the line is unknown. */
  public String prefix() {
    return isKnown() ? file + ":" + line + ": " : "";
  }
}
