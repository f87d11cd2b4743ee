package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Ability;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.tuning.SearchSpace;
import dev.gantry.tuning.Settings;
import dev.gantry.tuning.Tolerance;
import dev.gantry.tuning.Trial;
import dev.gantry.tuning.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the local size, macros and vector settings with which a launch runs fastest and gives the
 * same result, and stores them for the programs that are built later. It is for one thread.
 *
 * {@snippet :
 * Tuning best =
 *     gantry.tuner(device, BuildOptions.defaults(), source)
 *         .tryDefine("TILE", "8", "16", "32")
 *         .tune(Range.of(n, n), a, b, c, n);
 * }
 */
public final class Tuner {
  private final Builds builds;
  private final Supplier<Optional<Device>> checkedDevice;
  private final Map<String, List<String>> defines = new LinkedHashMap<>();
  private final List<long[]> locals = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();
  private final List<Integer> rows = new ArrayList<>();
  private @Nullable String kernel;
  private Tolerance tolerance = Tolerance.NONE;
  private int leastRuns = 3;
  private @Nullable Duration timeLimit;
  private Consumer<Trial> progress = _ -> {};

  Tuner(Builds builds, Supplier<Optional<Device>> checkedDevice) {
    this.builds = builds;
    this.checkedDevice = checkedDevice;
  }

  /** Names the kernel, if the sources have several. */
  public Tuner kernel(String name) {
    kernel = name;
    return this;
  }

  /**
   * Tries values of a macro that the options leave undefined. List only values that are meant to
   * give the same result on any data: the tuner checks them on the arguments that it is given.
   */
  public Tuner tryDefine(String name, String... values) {
    if (values.length == 0) {
      throw refuse("macro " + name + " has no values to try");
    }
    requireOpen(!builds.options().defines().containsKey(name), "macro " + name);
    var _ =
        builds.options().withEach(List.of(values), (some, value) -> some.withDefine(name, value));
    defines.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(List.of(values));
    return this;
  }

  /**
   * Tries a local size, in place of the usual ones. If the range has a local size too, that one
   * gives the right result, and the tuning is for launches that have none.
   */
  public Tuner tryLocal(long... size) {
    locals.add(size.clone());
    return this;
  }

  /** Tries a {@linkplain BuildOptions#withVectorWidth width}, in place of the usual ones. */
  public Tuner tryVectorWidth(int width) {
    requireVectors(builds.options().vectorWidth(), "the vector width");
    widths.add(builds.options().withVectorWidth(width).vectorWidth());
    return this;
  }

  /**
   * Tries a {@linkplain BuildOptions#withVectorRows number of rows}, in place of the usual ones.
   */
  public Tuner tryVectorRows(int count) {
    requireVectors(builds.options().vectorRows(), "the number of vector rows");
    rows.add(builds.options().withVectorRows(count).vectorRows());
    return this;
  }

  /** Lets floating-point results differ a little. By default they must be equal. */
  public Tuner tolerance(Tolerance tolerance) {
    this.tolerance = tolerance;
    return this;
  }

  /** Sets how many launches a time is the median of, at least. The default is 3. */
  public Tuner leastRuns(int count) {
    if (count < 1) {
      throw refuse("a time needs at least 1 launch, not " + count);
    }
    leastRuns = count;
    return this;
  }

  /**
   * Drops a candidate whose first launch takes longer, as {@link Launch#run(Duration)} does. By
   * default, a device that can stop a kernel does so when it is far slower than the reference.
   */
  public Tuner timeLimit(Duration limit) {
    timeLimit = limit;
    return this;
  }

  /** Reports each candidate once it has been tried. */
  public Tuner onTrial(Consumer<Trial> progress) {
    this.progress = progress;
    return this;
  }

  /** Builds the kernel, to tell which arguments {@link #tune} needs. */
  public KernelSignature signature() {
    try (Program program = builds.with(startingPoint())) {
      return kernelOf(program).signature();
    }
  }

  /**
   * Searches, on copies of the buffers, and stores the winner. It takes what {@link Kernel#run}
   * does, and fails as that would. Interrupting the thread stops it, and then nothing is stored.
   */
  public Tuning tune(Range range, @Nullable Object... arguments) {
    if (range.isEmpty()) {
      throw refuse("an empty range runs nothing, so there is nothing to tune");
    }
    var space =
        new SearchSpace(
            defines,
            locals.stream().map(size -> requireNonNull(range.withLocal(size).local())).toList(),
            widths,
            rows);
    Settings reference = startingPoint().withLocal(locals.isEmpty() ? null : range.local());
    Range open =
        locals.isEmpty()
            ? range
            : new Range(range.dimensions(), range.global(), null, range.offset());
    var subject = new Subject(builds, this::kernelOf, open, Arguments.listOf(arguments), timeLimit);
    Tuning tuning;
    try (var judge = new Judge(subject, reference, checkedDevice, tolerance)) {
      tuning = new Search(subject, judge, leastRuns, progress).run(space, reference);
    }
    builds.device().tunings().save(tuning);
    return tuning;
  }

  /** A source may need its macros, and then starts from the first value of each. */
  private Settings startingPoint() {
    if (!defines.isEmpty()) {
      try {
        builds.with(Settings.DEFAULTS).close();
      } catch (GantryException e) {
        if (e.code() != ErrorCode.COMPILE_FAILED) {
          throw e;
        }
        Map<String, String> first = new HashMap<>();
        defines.forEach((name, values) -> first.put(name, values.getFirst()));
        return Settings.DEFAULTS.withDefines(first);
      }
    }
    return Settings.DEFAULTS;
  }

  private Kernel kernelOf(Program program) {
    return kernel == null ? program.kernel() : program.kernel(kernel);
  }

  private void requireVectors(int given, String what) {
    if (!builds.device().properties().has(Ability.VECTOR_SETTINGS)) {
      throw builds.device().lacks("set " + what);
    }
    requireOpen(given == 0, what);
  }

  private static void requireOpen(boolean open, String what) {
    if (!open) {
      throw refuse(what + " is given, so it cannot also be searched; leave out one of the two");
    }
  }

  private static GantryException refuse(String reason) {
    return ErrorCode.INVALID_ARGUMENT.error(reason);
  }
}
