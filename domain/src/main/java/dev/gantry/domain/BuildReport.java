package dev.gantry.domain;

import java.time.Duration;
import java.util.List;

/**
 * What a build has to say, beside its result.
 *
 * @param warnings the compiler's warnings, with their source lines
 * @param log how each kernel was compiled, and why
 * @param timings each step, followed by its stages as {@code step/stage}
 * @param fromCache whether every step's result came from the cache
 */
public record BuildReport(
    List<String> warnings, List<String> log, List<Timing> timings, boolean fromCache) {
  /** The wall time of a step or a stage. */
  public record Timing(String stage, Duration elapsed) {}

  public BuildReport {
    warnings = List.copyOf(warnings);
    log = List.copyOf(log);
    timings = List.copyOf(timings);
  }
}
