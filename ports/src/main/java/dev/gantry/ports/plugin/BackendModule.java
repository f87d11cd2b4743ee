package dev.gantry.ports.plugin;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.FileType;
import dev.gantry.ports.HostLoader;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.NativeLibrary;
import dev.gantry.ports.PipelinePass;
import dev.gantry.ports.RuntimeLibrary;
import dev.gantry.ports.Step;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.TargetCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Registers what a back end offers. Name the subclass in {@code
 * META-INF/services/dev.gantry.ports.plugin.BackendModule} for {@code Gantry.open()} to find it, or
 * install it in an injector beside {@code GantryModule}. Installing it twice has no further effect.
 */
public abstract class BackendModule extends AbstractModule {
  /**
   * The version of the ports. It changes when a back end that is built for an earlier one cannot
   * run.
   */
  public static final int SPI_VERSION = 1;

  private final Class<?> kind = getClass();

  /**
   * Returns the version that this back end was built for. Override it to return {@link
   * #SPI_VERSION}, which the compiler copies into your class. A module that does not is taken to be
   * for the first.
   */
  public int spiVersion() {
    return 1;
  }

  /** Calls the {@code add} methods. The classes that it names are created by injection. */
  @Override
  protected abstract void configure();

  protected final void addDeviceRuntime(Class<? extends DeviceRuntime> runtime) {
    Multibinder.newSetBinder(binder(), DeviceRuntime.class).addBinding().to(runtime);
  }

  /** Adds a front end, a linker, a bitcode pass, a code generator or a post-processor. */
  protected final void addStep(Class<? extends Step> step) {
    Multibinder.newSetBinder(binder(), Step.class).addBinding().to(step);
  }

  protected final void addPass(PipelinePass pass) {
    Multibinder.newSetBinder(binder(), PipelinePass.class).addBinding().toInstance(pass);
  }

  protected final void addHostLoader(Class<? extends HostLoader> loader) {
    Multibinder.newSetBinder(binder(), HostLoader.class).addBinding().to(loader);
  }

  protected final void addInspector(Class<? extends Inspector> inspector) {
    Multibinder.newSetBinder(binder(), Inspector.class).addBinding().to(inspector);
  }

  protected final void addTargetCatalog(Class<? extends TargetCatalog> catalog) {
    Multibinder.newSetBinder(binder(), TargetCatalog.class).addBinding().to(catalog);
  }

  protected final void addSymbolResolver(Class<? extends SymbolResolver> resolver) {
    Multibinder.newSetBinder(binder(), SymbolResolver.class).addBinding().to(resolver);
  }

  protected final void addRuntimeLibrary(RuntimeLibrary library) {
    Multibinder.newSetBinder(binder(), RuntimeLibrary.class).addBinding().toInstance(library);
  }

  protected final void addNativeLibrary(NativeLibrary library) {
    Multibinder.newSetBinder(binder(), NativeLibrary.class).addBinding().toInstance(library);
  }

  protected final void addFileType(FileType type) {
    Multibinder.newSetBinder(binder(), FileType.class).addBinding().toInstance(type);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof BackendModule module && module.kind.equals(kind);
  }

  @Override
  public final int hashCode() {
    return kind.hashCode();
  }
}
