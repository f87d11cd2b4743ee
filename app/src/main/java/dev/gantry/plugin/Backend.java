package dev.gantry.plugin;

import dev.gantry.ports.plugin.BackendModule;

/**
 * A back end that was found.
 *
 * @param origin the plugin that it is in, or else the words "class path"
 */
record Backend(BackendModule module, String origin) {
  String name() {
    return module.getClass().getName();
  }
}
