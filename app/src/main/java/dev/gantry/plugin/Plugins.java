package dev.gantry.plugin;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import java.io.IOException;
import java.util.List;

/** What a search for back ends leaves: those that it rejected, and the plugins' class loaders. */
public final class Plugins {
  private final List<DeviceInfo> rejected;
  private final List<PluginLoader> loaders;

  /** Stands for no search, where an application names its back ends. */
  @Inject
  public Plugins() {
    this(List.of(), List.of());
  }

  Plugins(List<DeviceInfo> rejected, List<PluginLoader> loaders) {
    this.rejected = List.copyOf(rejected);
    this.loaders = List.copyOf(loaders);
  }

  /** Describes each as an unavailable device: its name, where it was found, and what is wrong. */
  List<DeviceInfo> rejected() {
    return rejected;
  }

  /** A back end that is left out may have changed results, so nobody should have to ask. */
  void warnOfRejections() {
    rejected.forEach(backend -> log(System.Logger.Level.WARNING, explain(backend)));
  }

  static String explain(DeviceInfo rejected) {
    return rejected.id() + " (" + rejected.name() + ") is not loaded: " + rejected.reason();
  }

  /** Closes the plugins' files. */
  public void close() {
    for (PluginLoader loader : loaders) {
      try {
        loader.close();
      } catch (IOException e) {
        log(System.Logger.Level.DEBUG, "cannot close " + loader.getName() + ": " + e);
      }
    }
  }

  private static void log(System.Logger.Level level, String message) {
    System.getLogger(Plugins.class.getPackageName()).log(level, message);
  }
}
