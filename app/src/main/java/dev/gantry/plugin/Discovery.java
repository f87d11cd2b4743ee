package dev.gantry.plugin;

import static java.util.Objects.requireNonNullElse;

import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.plugin.BackendModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Searches for back ends. What cannot be loaded is noted, and the search goes on. */
public final class Discovery {
  private static final String CLASS_PATH = "class path";

  private final Map<String, Backend> found = new LinkedHashMap<>();
  private final List<DeviceInfo> rejected = new ArrayList<>();
  private final List<PluginLoader> loaders = new ArrayList<>();
  private final List<Path> searched = new ArrayList<>();

  /** Knows which provider is being loaded, which the error for a missing class does not say. */
  private static final class LastAsked extends ClassLoader {
    @Nullable String name;

    LastAsked(ClassLoader parent) {
      super(parent);
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      this.name = name;
      return super.loadClass(name);
    }
  }

  private Discovery() {}

  /**
   * Searches a class loader, then some plugins, then the plugins folders that the settings name. Of
   * two back ends with one class name, the first is kept.
   */
  public static Discovery of(@Nullable ClassLoader application, List<Path> plugins) {
    var discovery = new Discovery();
    discovery.search(
        requireNonNullElse(application, ClassLoader.getSystemClassLoader()), CLASS_PATH);
    try {
      plugins.forEach(discovery::addPlugin);
    } catch (GantryException e) {
      new Plugins(List.of(), discovery.loaders).close();
      throw e;
    }
    discovery.addFolder(System.getenv("GANTRY_PLUGINS_DIR"));
    discovery.addFolder(System.getProperty("gantry.plugins.dir"));
    return discovery;
  }

  /**
   * Starts an application with every back end that works. If they fail together, they are tried one
   * by one, Gantry's own first, so that of two that clash the later is left out.
   */
  public <T> T start(BiFunction<List<BackendModule>, Plugins, T> start, Consumer<T> discard) {
    List<Backend> all = new ArrayList<>();
    found.values().stream().filter(backend -> Wiring.isOurs(backend.module())).forEach(all::add);
    found.values().stream().filter(backend -> !Wiring.isOurs(backend.module())).forEach(all::add);
    try {
      return finish(start, all.stream().map(Backend::module).toList());
    } catch (RuntimeException | Error together) {
      List<BackendModule> working = new ArrayList<>();
      for (Backend backend : all) {
        working.add(backend.module());
        try {
          discard.accept(start.apply(working, new Plugins()));
        } catch (RuntimeException | Error e) {
          working.removeLast();
          reject(backend.name(), backend.origin(), Faults.describe(e));
        }
      }
      return finish(start, working);
    }
  }

  private <T> T finish(
      BiFunction<List<BackendModule>, Plugins, T> start, List<BackendModule> backends) {
    var plugins = new Plugins(rejected, loaders);
    T started = start.apply(backends, plugins);
    plugins.warnOfRejections();
    return started;
  }

  private void addFolder(@Nullable String setting) {
    if (setting != null && !setting.isBlank()) {
      Path folder = Path.of(setting);
      rejectingOnFailure(
          folder,
          () ->
              PluginLoader.pluginsIn(folder)
                  .forEach(plugin -> rejectingOnFailure(plugin, () -> addPlugin(plugin))));
    }
  }

  private void rejectingOnFailure(Path file, Runnable reading) {
    try {
      reading.run();
    } catch (GantryException e) {
      reject(nameOf(file.toString()), file.toString(), e.getMessage());
    }
  }

  private void addPlugin(Path plugin) {
    if (searched.stream().anyMatch(earlier -> isCopy(plugin, earlier))) {
      return;
    }
    PluginLoader loader = PluginLoader.open(plugin);
    searched.add(plugin);
    loaders.add(loader);
    String services = "META-INF/services/" + BackendModule.class.getName();
    if (loader.findResource(services) == null) {
      reject(nameOf(plugin.toString()), plugin.toString(), "it has no file " + services);
    }
    search(loader, plugin.toString());
  }

  /** A service loader goes on after an error, unless it cannot read at all and repeats itself. */
  private void search(ClassLoader loader, String origin) {
    var asked = new LastAsked(loader);
    Spliterator<ServiceLoader.Provider<BackendModule>> providers =
        ServiceLoader.load(BackendModule.class, asked).stream().spliterator();
    Set<String> errors = new HashSet<>();
    boolean more = true;
    while (more) {
      asked.name = null;
      try {
        more = providers.tryAdvance(provider -> add(provider, origin));
      } catch (ServiceConfigurationError | LinkageError e) {
        more = errors.add(asked.name + " " + e);
        if (more) {
          reject(requireNonNullElse(asked.name, nameOf(origin)), origin, Faults.describe(e));
        }
      }
    }
  }

  private void add(ServiceLoader.Provider<BackendModule> provider, String origin) {
    String name = provider.type().getName();
    Backend earlier = found.get(name);
    try {
      if (earlier == null) {
        found.put(name, new Backend(provider.get(), origin));
      } else if (!earlier.origin().equals(CLASS_PATH)) {
        reject(name, origin, "another build of it is loaded from " + earlier.origin());
      }
    } catch (ServiceConfigurationError e) {
      reject(name, origin, Faults.describe(e));
    }
  }

  private void reject(String name, String origin, String reason) {
    rejected.add(new DeviceInfo(name, origin, reason));
  }

  private static String nameOf(String origin) {
    return origin.equals(CLASS_PATH) ? "plugin" : String.valueOf(Path.of(origin).getFileName());
  }

  private static boolean isCopy(Path one, Path other) {
    try {
      return Files.mismatch(one, other) == -1;
    } catch (IOException notBothFiles) {
      return false;
    }
  }
}
