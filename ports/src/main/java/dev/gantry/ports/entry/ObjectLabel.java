package dev.gantry.ports.entry;

/** A buffer or an array, as the compiled code describes it to whoever reports a failed check. */
public record ObjectLabel(String description, long elementSize) {
  public static ObjectLabel parse(String text) {
    String[] parts = text.split(":", 2);
    return new ObjectLabel(parts[1], Long.parseLong(parts[0]));
  }

  public String format() {
    return Math.max(elementSize, 1) + ":" + description;
  }
}
