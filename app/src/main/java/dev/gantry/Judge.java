package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.OutOfBoundsException;
import dev.gantry.domain.Range;
import dev.gantry.domain.files.FileState;
import dev.gantry.tuning.Headers;
import dev.gantry.tuning.LaunchKey;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Tolerance;
import dev.gantry.tuning.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Knows the right result of a launch, and builds, checks and times candidates for it. */
final class Judge implements AutoCloseable {
  /** A candidate whose launch takes this many times the best so far is timed only once. */
  private static final int HOPELESS = 3;

  private final Subject subject;
  private final Tolerance tolerance;
  private final Testbed testbed;
  private final LaunchKey key;
  private final KernelSignature kernel;
  private final Set<FileState> headers = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable Screen screen;

  Judge(
      Subject subject,
      Settings reference,
      Supplier<Optional<Device>> checkedDevice,
      Tolerance tolerance) {
    this.subject = subject;
    this.tolerance = tolerance;
    try (Program program = build(reference)) {
      Kernel built = subject.kernelIn(program);
      kernel = built.signature();
      key = built.keyOf(subject.range(), subject.arguments());
      testbed = new Testbed(subject, kernel);
      try {
        if (!subject.isChecked()) {
          screen =
              checkedDevice.get().flatMap(cpu -> Screen.of(subject, reference, cpu)).orElse(null);
        }
        learnResult(built, reference);
      } catch (RuntimeException | Error e) {
        close();
        throw e;
      }
    }
  }

  LaunchKey key() {
    return key;
  }

  /** Returns the reference's kernel, with all that is known of it. */
  KernelSignature kernel() {
    return screen == null ? kernel : screen.kernel();
  }

  /** Whether a candidate that leaves its arrays is caught before it does harm. */
  boolean catchesFaults() {
    return subject.isChecked() || screen != null;
  }

  /** Whether the reference changes a buffer, without which equal results prove nothing. */
  boolean hasEvidence() {
    return testbed.expectsChanges();
  }

  /** Returns the files that the builds have read. */
  Headers headers() {
    return Headers.of(subject.builds().sources(), subject.builds().options(), List.copyOf(headers));
  }

  /** Returns the compiler's warnings since the last call. */
  List<String> takeWarnings() {
    List<String> taken = List.copyOf(warnings);
    warnings.clear();
    return taken;
  }

  /** Checks a candidate and times it, briefly if it is far from the best time so far. */
  Trial.Outcome judge(Settings settings, int leastRuns, Duration best) {
    try (Program program = build(settings)) {
      Kernel candidate = subject.kernelIn(program);
      if (!candidate.signature().parameters().equals(kernel.parameters())) {
        return new Trial.Dropped("its parameters differ: " + candidate);
      }
      Range range = candidate.check(settings.applyTo(subject.range()));
      if (screen != null && (kernel().observesGroups() || !settings.defines().isEmpty())) {
        screen.run(settings);
      }
      Launch launch = testbed.runOnce(candidate, range);
      Optional<String> difference = testbed.difference(tolerance);
      if (difference.isPresent()) {
        return new Trial.Dropped("its result is another: " + difference.get());
      }
      Duration time = testbed.timeOnce(launch);
      if (time.dividedBy(HOPELESS).compareTo(best) < 0) {
        time = testbed.time(launch, leastRuns);
      }
      Trial.Outcome timed = new Trial.Timed(time);
      return testbed
          .difference(tolerance)
          .<Trial.Outcome>map(
              where -> new Trial.Dropped("its result is not always the same: " + where))
          .orElse(timed);
    } catch (GantryException e) {
      return switch (e.code()) {
        case CANCELLED, CLOSED, DEVICE_LOST -> throw e;
        default -> new Trial.Dropped(e.getMessage());
      };
    }
  }

  @Override
  public void close() {
    try (testbed) {
      if (screen != null) {
        screen.close();
      }
    }
  }

  private void learnResult(Kernel built, Settings reference) {
    Range range = built.check(reference.applyTo(subject.range()));
    Launch launch;
    try {
      if (screen != null) {
        screen.run(reference);
      }
      launch = testbed.runOnce(built, range);
    } catch (OutOfBoundsException e) {
      throw range.local() != null || !kernel().observesGroups()
          ? e
          : e.code()
              .error(
                  e.getMessage()
                      + "\nif it needs a certain local size, give that one, and list others to try",
                  e);
    }
    testbed.expectResult();
    testbed.timeOnce(launch);
    Optional<String> difference = testbed.difference(tolerance);
    if (difference.isPresent()) {
      throw kernel.refuse(
          "its result changes from run to run ("
              + difference.get()
              + "), so candidates cannot be checked; if that is only rounding, give a tolerance");
    }
  }

  private Program build(Settings settings) {
    Program program = subject.builds().with(settings);
    Optional<Set<Path>> files = program.code().recorder().dependencies();
    if (files.isEmpty()) {
      program.close();
      throw ErrorCode.UNSUPPORTED.error(
          "cannot tell when a tuning of "
              + program.code().name()
              + " would be stale: it depends on more than its text and headers, as through"
              + " __has_include, #embed or __DATE__");
    }
    files.get().forEach(file -> headers.add(FileState.of(file)));
    warnings.addAll(program.report().warnings());
    return program;
  }
}
