package dev.gantry;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Source;
import dev.gantry.tuning.BuildKey;
import dev.gantry.tuning.Settings;
import java.util.List;

/** Sources, with the options and the device to build them for under various settings. */
record Builds(Device device, BuildOptions options, List<Source> sources) {
  /** Builds a program that no stored tuning affects. */
  Program with(Settings settings) {
    return device.buildAsGiven(settings.applyTo(options), sources);
  }

  BuildKey key() {
    return BuildKey.of(sources, device.info(), device.properties(), device.target(), options);
  }
}
