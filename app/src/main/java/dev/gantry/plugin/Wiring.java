package dev.gantry.plugin;

import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.spi.Element;
import com.google.inject.spi.Elements;
import com.google.inject.spi.Message;
import dev.gantry.domain.ErrorCode;
import dev.gantry.ports.plugin.BackendModule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;

/** Puts back ends into an injector. */
public final class Wiring {
  private Wiring() {}

  /** Returns an injector with an application's own module, some back ends and their plugins. */
  public static Injector injector(
      Module application, List<BackendModule> backends, Plugins plugins) {
    // Guice generates classes through sun.misc.Unsafe, for which the JVM prints a warning.
    System.getProperties().putIfAbsent("guice_bytecode_gen_option", "DISABLED");
    List<Module> modules = new ArrayList<>();
    modules.add(application);
    modules.add(binder -> binder.bind(Plugins.class).toInstance(plugins));
    for (BackendModule backend : new LinkedHashSet<>(backends)) {
      requireOurVersion(backend);
      modules.add(isOurs(backend) ? backend : configured(backend));
    }
    return Guice.createInjector(modules);
  }

  /** Ours are released with the ports, in a package right below the root. */
  static boolean isOurs(BackendModule backend) {
    String name = backend.getClass().getPackageName();
    return name.startsWith("dev.gantry.")
        && name.lastIndexOf('.') == "dev.gantry".length()
        && Objects.equals(
            backend.getClass().getClassLoader(), BackendModule.class.getClassLoader());
  }

  private static void requireOurVersion(BackendModule backend) {
    if (backend.spiVersion() != BackendModule.SPI_VERSION) {
      throw ErrorCode.UNSUPPORTED.error(
          backend.getClass().getName()
              + " was built for SPI version "
              + backend.spiVersion()
              + ", and this Gantry has version "
              + BackendModule.SPI_VERSION
              + "; get a build of it for this Gantry");
    }
  }

  /** Configures a module here, since Guice would log what it throws, with a stack trace. */
  private static Module configured(BackendModule backend) {
    List<Element> elements = Elements.getElements(backend);
    for (Element element : elements) {
      if (element instanceof Message problem) {
        throw new CreationException(List.of(problem));
      }
    }
    return Elements.getModule(elements);
  }
}
