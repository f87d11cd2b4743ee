package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Range;
import dev.gantry.tuning.LaunchKey;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies a program's stored tunings to the launches that they hold for. */
final class TunedLaunches {
  private final Builds builds;
  private final List<Tuning> tunings;
  private final Program program;

  /** Why the sources do not build without tuned macros. The program then only has signatures. */
  private final @Nullable GantryException failure;

  private final Map<Settings, Program> variants = new ConcurrentHashMap<>();
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  private TunedLaunches(
      Builds builds, List<Tuning> tunings, Program program, @Nullable GantryException failure) {
    this.builds = builds;
    this.tunings = tunings;
    this.program = program;
    this.failure = failure;
  }

  /** Builds a program, which knows its tunings if it has any. */
  static Program build(Builds builds) {
    List<String> problems = new ArrayList<>();
    List<Tuning> tunings =
        builds.options().usesTunings()
            ? builds
                .device()
                .tunings()
                .find(builds.sources(), builds.options(), builds::key, problems::add)
            : List.of();
    Program program;
    GantryException failure = null;
    try {
      program = builds.with(Settings.DEFAULTS);
    } catch (GantryException e) {
      program = builds.with(macrosThatMend(e, builds, tunings));
      failure = e;
    }
    problems.forEach(program.code().recorder()::warn);
    if (!tunings.isEmpty()) {
      program.use(new TunedLaunches(builds, tunings, program, failure));
    }
    return program;
  }

  Launch bind(Kernel kernel, Range range, List<@Nullable Object> arguments) {
    List<Tuning> own =
        tunings.stream().filter(tuning -> tuning.launch().kernel().equals(kernel.name())).toList();
    Optional<Launch> tuned = Optional.empty();
    if (own.stream().anyMatch(tuning -> tuning.launch().hasItems(kernel.name(), range))) {
      LaunchKey key = kernel.keyOf(range, arguments);
      tuned =
          bindFirst(own, one -> one.forSameLaunch(builds.options(), key), kernel, range, arguments);
      if (tuned.isEmpty() && failure == null) {
        tuned =
            bindFirst(
                own,
                one -> one.forSimilarLaunch(builds.options(), kernel.signature(), range),
                kernel,
                range,
                arguments);
      }
    }
    if (tuned.isPresent()) {
      return tuned.get();
    }
    if (failure != null) {
      throw failure
          .code()
          .error(
              failure.getMessage()
                  + "\nno tuning gives the macros for this kernel, range and arguments",
              failure);
    }
    if (!own.isEmpty()) {
      log(
          kernel.name()
              + ": not tuned, since its tunings are for other options, ranges or arguments");
    }
    return kernel.bindAsGiven(range, arguments);
  }

  private static Settings macrosThatMend(
      GantryException failure, Builds builds, List<Tuning> tunings) {
    return tunings.stream()
        .filter(_ -> failure.code() == ErrorCode.COMPILE_FAILED)
        .flatMap(tuning -> tuning.macrosFor(builds.options()).stream())
        .findFirst()
        .orElseThrow(() -> failure);
  }

  private Optional<Launch> bindFirst(
      List<Tuning> candidates,
      Function<Tuning, Optional<Settings>> settingsOf,
      Kernel kernel,
      Range range,
      List<@Nullable Object> arguments) {
    for (Tuning tuning : candidates) {
      Settings settings = settingsOf.apply(tuning).orElse(null);
      if (settings != null) {
        try {
          Kernel tuned =
              settings.changeCode() ? variantFor(settings).kernel(kernel.name()) : kernel;
          Launch launch = tuned.bindAsGiven(settings.applyTo(range), arguments);
          log(
              kernel.name()
                  + ": tuned with "
                  + settings.describe(range.dimensions())
                  + " (tuning "
                  + tuning.id()
                  + ")");
          return Optional.of(launch);
        } catch (GantryException e) {
          if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.CLOSED) {
            throw e;
          }
          String warning = "tuning " + tuning.id() + " is not used: " + e.getMessage();
          if (said.add(warning)) {
            program.code().recorder().warn(warning);
          }
        }
      }
    }
    return Optional.empty();
  }

  private Program variantFor(Settings settings) {
    return variants.computeIfAbsent(
        settings.withLocal(null),
        code ->
            builds.device().buildWithin(program, code.applyTo(builds.options()), builds.sources()));
  }

  private void log(String line) {
    if (said.add(line)) {
      program.code().recorder().log(line);
    }
  }
}
