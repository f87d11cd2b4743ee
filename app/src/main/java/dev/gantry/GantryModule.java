package dev.gantry;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.gantry.cache.DiskCache;
import dev.gantry.cache.MemoryCache;
import dev.gantry.jit.ModuleLoader;
import dev.gantry.plugin.StepCheck;
import dev.gantry.ports.Cache;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.FileType;
import dev.gantry.ports.Header;
import dev.gantry.ports.HostLoader;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.NativeLibrary;
import dev.gantry.ports.PipelinePass;
import dev.gantry.ports.RuntimeLibrary;
import dev.gantry.ports.Shutdown;
import dev.gantry.ports.Step;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.TargetCatalog;
import dev.gantry.ports.ToolRunner;
import dev.gantry.tools.ProcessRunner;
import dev.gantry.tuning.Tunings;

/**
 * Binds {@link Gantry}, for an application's own injector. Install the modules of the wanted back
 * ends beside it. To store compiled code elsewhere, override the binding of {@link Cache}, and for
 * tunings that of {@link Tunings}.
 */
public final class GantryModule extends AbstractModule {
  @Override
  protected void configure() {
    Multibinder.newSetBinder(binder(), DeviceRuntime.class);
    Multibinder.newSetBinder(binder(), Step.class);
    Multibinder.newSetBinder(binder(), SymbolResolver.class);
    Multibinder.newSetBinder(binder(), PipelinePass.class);
    Multibinder.newSetBinder(binder(), Inspector.class);
    Multibinder.newSetBinder(binder(), TargetCatalog.class);
    Multibinder.newSetBinder(binder(), HostLoader.class);
    Multibinder.newSetBinder(binder(), RuntimeLibrary.class);
    Multibinder.newSetBinder(binder(), NativeLibrary.class);
    Multibinder.newSetBinder(binder(), FileType.class);
    Multibinder.newSetBinder(binder(), Header.class)
        .addBinding()
        .toInstance(ModuleLoader.runtimeHeader());
    bind(Cache.class).toInstance(new MemoryCache(DiskCache.forUser()));
    bind(ToolRunner.class).toInstance(new ProcessRunner());
    bind(Shutdown.class).to(ShutdownActions.class);
    bind(StepCheck.class).asEagerSingleton();
    bind(Tunings.class).toInstance(Tunings.forUser());
    bind(Gantry.class);
  }
}
