package dev.gantry.tuning;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a tuning knows of a build. Stored tunings hold these values, so their form cannot change.
 *
 * @param sources the digest of the sources' contents, whatever their names
 * @param device its id
 * @param machine the device's name, driver and target
 * @param options those that differ from the defaults
 */
public record BuildKey(String sources, String device, String machine, Map<String, String> options) {
  static final String TUNED = "tuned";

  /** Options that have these values count as not given. */
  private static final Map<String, String> DEFAULTS =
      BuildOptions.defaults()
          .withOptimization(BuildOptions.defaults().optimization())
          .withStandard(BuildOptions.defaults().standard())
          .withFastMath(false)
          .withBoundsChecks(true)
          .withVectorWidth(0)
          .withVectorRows(0)
          .toMap();

  public BuildKey {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  public static BuildKey of(
      List<Source> sources,
      DeviceInfo device,
      DeviceProperties properties,
      Target target,
      BuildOptions options) {
    String machine =
        String.join(
            "; ",
            device.name(),
            properties.driver(),
            target.triple(),
            target.cpu(),
            target.features());
    return new BuildKey(digestOf(sources), device.id(), machine, significant(options));
  }

  private static String digestOf(List<Source> sources) {
    return Bytes.utf8(sources.stream().map(source -> source.content().digest()).collect(joining()))
        .digest();
  }

  static Map<String, String> significant(BuildOptions options) {
    Map<String, String> kept = new TreeMap<>(options.portable());
    kept.entrySet().removeAll(DEFAULTS.entrySet());
    kept.keySet().removeAll(Set.of(TUNED, "tunings"));
    return kept;
  }

  boolean hasSourcesAndDeviceOf(BuildKey other) {
    return sources.equals(other.sources)
        && device.equals(other.device)
        && machine.equals(other.machine);
  }

  BuildOptions toOptions() {
    return BuildOptions.fromMap(options);
  }
}
