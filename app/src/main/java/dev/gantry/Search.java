package dev.gantry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Ability;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import dev.gantry.domain.Source;
import dev.gantry.tuning.Headers;
import dev.gantry.tuning.SearchSpace;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Trial;
import dev.gantry.tuning.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tries the macros with the local sizes, then the vector settings with the best of those, and then
 * lets the fastest few race the reference again.
 */
final class Search {
  private static final int FINALISTS = 3;
  private static final int ROUNDS = 3;
  private static final Duration UNTIMED = Duration.ofDays(1);

  /** Less of a gain than this is as likely to be noise. */
  private static final double LEAST_SPEEDUP = 1.03;

  private final Subject subject;
  private final Judge judge;
  private final int leastRuns;
  private final Consumer<Trial> progress;
  private final Map<Settings, Duration> times = new LinkedHashMap<>();
  private int tried;

  Search(Subject subject, Judge judge, int leastRuns, Consumer<Trial> progress) {
    this.subject = subject;
    this.judge = judge;
    this.leastRuns = leastRuns;
    this.progress = progress;
  }

  Tuning run(SearchSpace space, Settings reference) {
    KernelSignature kernel = judge.kernel();
    if (!judge.hasEvidence() && (kernel.observesGroups() || !space.defines().isEmpty())) {
      throw kernel.refuse(
          "it leaves every buffer as it was, so a wrong candidate would look right; tune it on"
              + " real inputs");
    }
    List<Settings> shapes = space.shapes(reference, usualLocals(kernel));
    List<Settings> vectors =
        has(Ability.VECTOR_SETTINGS)
            ? space.vectors(subject.builds().options(), subject.range())
            : List.of();
    int count = shapes.size() + vectors.size();
    shapes.forEach(shape -> attempt(shape, count));
    Settings best = fastest().findFirst().orElse(reference);
    vectors.forEach(
        some -> attempt(best.withVectors(some.vectorWidth(), some.vectorRows()), count));

    raceAgain(reference);
    Duration before = requireNonNull(times.get(reference));
    Settings winner =
        fastest()
            .findFirst()
            .filter(first -> timeOf(first).toNanos() * LEAST_SPEEDUP < before.toNanos())
            .orElse(reference);
    Headers headers = judge.headers();
    if (!headers.areCurrent()) {
      throw ErrorCode.BAD_FILE.error("a header changed during the search; tune again");
    }
    return new Tuning(
        subject.builds().sources().stream().map(Source::name).collect(joining(", ")),
        subject.builds().key(),
        headers,
        judge.key(),
        winner,
        !kernel.observesGroups(),
        before,
        timeOf(winner));
  }

  /** A device with vector settings forms its own groups for a kernel that cannot observe them. */
  private List<Size> usualLocals(KernelSignature kernel) {
    boolean open = subject.range().local() == null && kernel.requiredLocalSize() == null;
    boolean worthTrying =
        kernel.observesGroups() ? judge.catchesFaults() : !has(Ability.VECTOR_SETTINGS);
    return open && worthTrying
        ? SearchSpace.usualLocals(subject.range().global(), subject.device().properties())
        : List.of();
  }

  private void attempt(Settings settings, int count) {
    Trial.Outcome outcome =
        measure(settings, fastest().findFirst().map(this::timeOf).orElse(UNTIMED));
    if (outcome instanceof Trial.Timed(Duration time)) {
      times.put(settings, time);
    }
    progress.accept(new Trial(++tried, count, settings, outcome, judge.takeWarnings()));
  }

  /** The first times were taken far apart, and the least of many is partly luck. */
  private void raceAgain(Settings reference) {
    Map<Settings, List<Duration>> rounds = new LinkedHashMap<>();
    Stream.concat(Stream.of(reference), fastest().limit(FINALISTS))
        .forEach(finalist -> rounds.put(finalist, new ArrayList<>()));
    for (int round = 0; round < ROUNDS; round++) {
      for (Settings finalist : List.copyOf(rounds.keySet())) {
        switch (measure(finalist, UNTIMED)) {
          case Trial.Timed(Duration time) -> requireNonNull(rounds.get(finalist)).add(time);
          case Trial.Dropped(String reason) when finalist.equals(reference) ->
              throw judge.kernel().refuse("it cannot be tuned, since as it is given, " + reason);
          case Trial.Dropped _ -> rounds.remove(finalist);
        }
      }
    }
    times.clear();
    rounds.forEach(
        (finalist, some) -> times.put(finalist, some.stream().sorted().toList().get(ROUNDS / 2)));
  }

  private Trial.Outcome measure(Settings settings, Duration best) {
    if (Thread.currentThread().isInterrupted()) {
      throw ErrorCode.CANCELLED.error("the tuning was interrupted");
    }
    return judge.judge(settings, leastRuns, best);
  }

  private Stream<Settings> fastest() {
    return times.keySet().stream().sorted(Comparator.comparing(this::timeOf));
  }

  private Duration timeOf(Settings settings) {
    return requireNonNull(times.get(settings));
  }

  private boolean has(Ability ability) {
    return subject.device().properties().has(ability);
  }
}
