package dev.gantry.benchmarks.compare;

import dev.gantry.benchmarks.compare.Contender.Role;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** How each contender did on one kernel. */
record Result(String set, String kernel, Map<Contender, Outcome> outcomes) {
  /** Returns the best time in a role over Gantry's, if both have one. */
  OptionalDouble ratio(Role role) {
    OptionalDouble gantry = best(Role.GANTRY);
    return gantry.isEmpty()
        ? gantry
        : best(role).stream().map(other -> other / gantry.getAsDouble()).findFirst();
  }

  Stream<String> failures() {
    return outcomes.entrySet().stream()
        .flatMap(
            entry ->
                entry.getValue() instanceof Outcome.Failed(String reason)
                    ? Stream.of("`" + kernel + "` on " + entry.getKey().name() + ": " + reason)
                    : Stream.empty());
  }

  static OptionalDouble meanRatio(List<Result> results, Role role) {
    return results.stream()
        .flatMapToDouble(result -> result.ratio(role).stream())
        .map(Math::log)
        .average()
        .stream()
        .map(Math::exp)
        .findFirst();
  }

  private OptionalDouble best(Role role) {
    return outcomes.entrySet().stream()
        .filter(entry -> entry.getKey().role() == role)
        .flatMapToDouble(
            entry ->
                entry.getValue() instanceof Outcome.Timed(double millis)
                    ? DoubleStream.of(millis)
                    : DoubleStream.empty())
        .min();
  }
}
