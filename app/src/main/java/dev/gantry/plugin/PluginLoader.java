package dev.gantry.plugin;

import dev.gantry.domain.GantryException;
import dev.gantry.ports.plugin.BackendModule;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * The class loader of one plugin. Its own libraries come before the application's, but for the
 * packages through which the two talk. Its resources are its own alone.
 */
final class PluginLoader extends URLClassLoader {
  /** What the name of such a loader starts with, as a stack trace shows it. */
  static final String NAME_PREFIX = "plugin ";

  private static final List<String> SHARED =
      List.of("dev.gantry.domain.", "dev.gantry.ports.", "com.google.inject.", "jakarta.inject.");
  private static final ClassLoader APPLICATION = BackendModule.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  private PluginLoader(Path plugin, URL[] jars) {
    super(NAME_PREFIX + plugin, jars, getPlatformClassLoader());
  }

  /** Opens a JAR, or a folder of JARs that belong together. */
  static PluginLoader open(Path plugin) {
    List<Path> jars =
        Files.isDirectory(plugin) ? list(plugin, PluginLoader::isJar) : List.of(plugin);
    return new PluginLoader(plugin, jars.stream().map(PluginLoader::urlOf).toArray(URL[]::new));
  }

  /** Lists the plugins in a folder, by name. */
  static List<Path> pluginsIn(Path folder) {
    return list(folder, entry -> isJar(entry) || Files.isDirectory(entry));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (SHARED.stream().noneMatch(name::startsWith)
        && findResource(name.replace('.', '/') + ".class") != null) {
      return super.findClass(name);
    }
    return APPLICATION.loadClass(name);
  }

  private static boolean isJar(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  private static List<Path> list(Path folder, Predicate<Path> wanted) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
          .filter(wanted)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw GantryException.ofFile("read the plugins in", folder, e);
    }
  }

  private static URL urlOf(Path jar) {
    try (var _ = new JarFile(jar.toFile())) {
      return jar.toUri().toURL();
    } catch (IOException e) {
      throw GantryException.ofFile("read the plugin", jar, e);
    }
  }
}
