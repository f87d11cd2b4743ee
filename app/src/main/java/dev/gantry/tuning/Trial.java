package dev.gantry.tuning;

import java.time.Duration;
import java.util.List;

/**
 * How a candidate did.
 *
 * @param number counts from 1
 * @param count how many candidates there are
 * @param warnings what the compiler said of it
 */
public record Trial(
    int number, int count, Settings settings, Outcome outcome, List<String> warnings) {
  /** A time, or the reason why there is none. */
  public sealed interface Outcome {}

  /** It gave the right result, in this median time. */
  public record Timed(Duration time) implements Outcome {}

  /** It did not build, failed, or gave another result. */
  public record Dropped(String reason) implements Outcome {}

  public Trial {
    warnings = List.copyOf(warnings);
  }
}
