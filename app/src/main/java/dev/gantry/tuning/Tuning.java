package dev.gantry.tuning;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings that a launch ran fastest with, and what they were checked for.
 *
 * @param name the sources' names, for people
 * @param launch as it was given, without the settings
 * @param ignoresGroups whether the kernel is known to be unable to tell how a range is split
 * @param before the time of the launch as it was given
 * @param after its time with the settings
 */
public record Tuning(
    String name,
    BuildKey build,
    Headers headers,
    LaunchKey launch,
    Settings settings,
    boolean ignoresGroups,
    Duration before,
    Duration after) {
  private static final int ID_LENGTH = 12;

  /** Returns its name in the store. Tuning the same launch again gives the same. */
  public String id() {
    String subject =
        Stream.of(
                Stream.of(build.sources(), build.device(), build.machine(), launch.kernel()),
                build.options().entrySet().stream().map(Object::toString),
                headers.folders().stream(),
                Stream.of(launch.global(), launch.range().offset(), launch.range().local())
                    .map(String::valueOf),
                launch.arguments().stream())
            .flatMap(part -> part)
            .collect(joining("\n"));
    return Bytes.utf8(subject).digest().substring(0, ID_LENGTH);
  }

  /** Returns how many times as fast the settings made the launch. */
  public double speedup() {
    return (double) before.toNanos() / Math.max(1, after.toNanos());
  }

  /** Returns the settings as options of {@code gantry run}. */
  public String describe() {
    return settings.describe(launch.range().dimensions());
  }

  /**
   * Returns the settings that a launch leaves open, if with them it is the very launch whose result
   * was checked.
   */
  public Optional<Settings> forSameLaunch(BuildOptions options, LaunchKey other) {
    Settings open = settings.leftOpenBy(options, other.range());
    boolean same =
        launch.kernel().equals(other.kernel())
            && launch.arguments().equals(other.arguments())
            && settings.applyTo(launch.range()).equals(open.applyTo(other.range()))
            && isBuiltAs(open.applyTo(options), settings.applyTo(build.toOptions()));
    return same ? Optional.of(open) : Optional.empty();
  }

  /**
   * Returns those settings for the same work-items that no arguments could make wrong: the local
   * size and the vectors of a kernel that cannot observe them.
   */
  public Optional<Settings> forSimilarLaunch(
      BuildOptions options, KernelSignature kernel, Range range) {
    BuildOptions given = anyVectors(options);
    BuildOptions tunedFor = anyVectors(build.toOptions());
    boolean safe =
        (ignoresGroups && isBuiltAs(given, tunedFor))
            || (!kernel.observesGroups()
                && isBuiltAs(macros().applyTo(given), macros().applyTo(tunedFor)));
    Settings open = settings.leftOpenBy(options, range).withDefines(Map.of());
    return safe
            && !options.fastMath()
            && launch.hasItems(kernel.name(), range)
            && !open.equals(Settings.DEFAULTS)
        ? Optional.of(open)
        : Optional.empty();
  }

  /** Returns the macros that some options leave open, if they complete them to the tuned build. */
  public Optional<Settings> macrosFor(BuildOptions options) {
    Settings open = macros().leftOpenBy(options, launch.range());
    return open.changeCode()
            && isBuiltAs(
                anyVectors(open.applyTo(options)), anyVectors(macros().applyTo(build.toOptions())))
        ? Optional.of(open)
        : Optional.empty();
  }

  private Settings macros() {
    return Settings.DEFAULTS.withDefines(settings.defines());
  }

  private static BuildOptions anyVectors(BuildOptions options) {
    return options.withVectorWidth(0).withVectorRows(0);
  }

  private static boolean isBuiltAs(BuildOptions options, BuildOptions other) {
    return BuildKey.significant(options).equals(BuildKey.significant(other));
  }
}
